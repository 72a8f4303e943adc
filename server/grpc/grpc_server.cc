#include "curvegp/server/grpc/grpc_server.h"

#include <array>
#include <future>
#include <thread>

#include "absl/synchronization/mutex.h"
#include "curvegp/server/grpc/service.h"
#include "curvegp/server/grpc/stream_call.h"
#include "curvegp/server/grpc/tls.h"
#include "curvegp/v1/service.pb.h"
#include "grpc/grpc.h"
#include "grpc/health/v1/health.pb.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "inference/inference.pb.h"

namespace curvegp::server {
namespace {

constexpr int kCallsPerConnection = 1024;
// Each reflection call takes a thread, and needs no token.
constexpr int kMaxReflectionCalls = 32;
// For the last replies to leave the sockets.
constexpr auto kLinger = std::chrono::milliseconds(100);

void SetLimits(const ServerOptions& options, grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(static_cast<int>(options.max_message_bytes));
  builder.SetResourceQuota(
      grpc::ResourceQuota().Resize(2 * options.buffer_bytes()).SetMaxThreads(kMaxReflectionCalls));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kCallsPerConnection);
  // This gRPC inflates a message without regard to the size limit, and doubles barely compress.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  // Clients may ping to notice a dead replica, and the server does to free a dead client's streams.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 1000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 300'000);
  // Otherwise a second server would silently share the port.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  if (options.max_connection_age > Seconds(0)) {
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS,
                               static_cast<int>(1000 * options.max_connection_age.count()));
  }
}

void RunContinuations(grpc::CompletionQueue* queue) {
  void* tag = nullptr;
  for (bool ok = false; queue->Next(&tag, &ok);) {
    const std::unique_ptr<Continuation> next(static_cast<Continuation*>(tag));
    (*next)(ok);
  }
}

}  // namespace

struct GrpcServer::Parts {
  Parts(Address address, const Backend& backend) : address(std::move(address)), port{backend} {}

  Address address;
  Port port;
  std::shared_ptr<grpc::ServerCredentials> credentials = GrpcCredentials(port.backend.certificates);
  std::array<Service, 3> services = {Service(v1::ListModelsRequest::descriptor()),
                                     Service(inference::ModelInferRequest::descriptor()),
                                     Service(grpc::health::v1::HealthCheckRequest::descriptor())};
  std::vector<std::unique_ptr<grpc::ServerCompletionQueue>> queues;
  std::unique_ptr<grpc::Server> server;
  std::vector<std::jthread> threads;
};

absl::StatusOr<std::unique_ptr<GrpcServer>> GrpcServer::Start(const Address& address,
                                                              const Backend& backend) {
  // Debian's Abseil has this on, which costs a third of gRPC's throughput.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  auto parts = std::make_unique<Parts>(address, backend);
  grpc::ServerBuilder builder;
  SetLimits(backend.options, builder);
  builder.AddListeningPort(address.ToString(), parts->credentials, &parts->address.port);
  for (Service& service : parts->services) builder.RegisterService(&service);
  // gRPC keeps a connection to one queue. Threads that shared a queue would wake each other for
  // every step of a call.
  for (int i = 0; i < backend.options.threads; ++i) {
    parts->queues.push_back(builder.AddCompletionQueue());
  }
  parts->server = builder.BuildAndStart();
  if (!parts->server) return CannotListen(address);

  for (const auto& queue : parts->queues) {
    for (Service& service : parts->services) service.Serve(parts->port, queue.get());
    parts->threads.emplace_back(RunContinuations, queue.get());
  }
  return std::unique_ptr<GrpcServer>(new GrpcServer(std::move(parts)));
}

GrpcServer::GrpcServer(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

// Shutdown alone would also wait for idle clients to acknowledge it, so connections are closed as
// soon as no call of ours is left.
GrpcServer::~GrpcServer() {
  const auto deadline = Clock::now() + parts_->port.backend.options.drain_timeout;
  std::future<void> stopped =
      std::async(std::launch::async, [this] { parts_->server->Shutdown(); });
  StreamCall::DrainAll(parts_->port);
  bool was_idle = false;
  while (stopped.wait_for(kLinger) != std::future_status::ready) {
    if (was_idle || Clock::now() > deadline) {
      grpc_server_cancel_all_calls(parts_->server->c_server());
    }
    was_idle = parts_->port.calls == 0;
  }
  // A cancelled job has still to reply through the queue.
  while (parts_->port.calls > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  for (const auto& queue : parts_->queues) queue->Shutdown();
}

const Address& GrpcServer::address() const { return parts_->address; }

}  // namespace curvegp::server
