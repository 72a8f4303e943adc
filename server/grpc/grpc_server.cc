#include "curvegp/server/grpc/grpc_server.h"

#include <unistd.h>

#include <future>
#include <thread>

#include "curvegp/compat/grpc.h"
#include "curvegp/core/status.h"
#include "curvegp/server/grpc/router.h"
#include "curvegp/server/grpc/stream_call.h"
#include "curvegp/server/listener.h"
#include "grpc/grpc.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"

namespace curvegp::server {
namespace {

constexpr int kCallsPerConnection = 1024;
// For the last replies to leave the sockets.
constexpr auto kLinger = std::chrono::milliseconds(100);

void SetLimits(const ServerOptions& options, const Plan& plan, grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(static_cast<int>(plan.message_bytes));
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(plan.grpc_buffers));
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  // A caller that says nothing, or has no more calls, holds a place that others may need.
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 10'000);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, 600'000);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kCallsPerConnection);
  // gRPC 1.51 inflates a message without regard to the size limit, and doubles barely compress.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  // Clients may ping to notice a dead replica, and the server does to free a dead client's streams.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 1000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 300'000);
  if (options.max_connection_age > Seconds(0)) {
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS,
                               static_cast<int>(1000 * options.max_connection_age.count()));
  }
}

}  // namespace

struct GrpcServer::Parts {
  explicit Parts(const Backend& backend) : port{backend} {}

  // One beyond the limit is closed at once, so that its caller can turn to another replica.
  void TakeConnection(int socket, int listening) const {
    if (socket >= port.backend.plan.grpc_descriptors) {
      port.backend.metrics.CountRefusedConnection();
      close(socket);
      return;
    }
    grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters connection;
    connection.listener_fd = listening;
    connection.fd = socket;
    acceptor->HandleNewConnection(&connection);
  }

  Address address;
  Port port;
  Router router{port};
  std::vector<std::unique_ptr<grpc::ServerCompletionQueue>> queues;
  std::unique_ptr<grpc::Server> server;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> acceptor;
  std::unique_ptr<Listener> listener;
  std::vector<std::jthread> threads;
};

absl::StatusOr<std::unique_ptr<GrpcServer>> GrpcServer::Start(const Address& address,
                                                              const Backend& backend) {
  auto parts = std::make_unique<Parts>(backend);
  CURVEGP_ASSIGN_OR_RETURN(parts->listener, Listener::Open(address));
  parts->address = parts->listener->address();

  grpc::ServerBuilder builder;
  SetLimits(backend.options, backend.plan, builder);
  parts->acceptor = builder.experimental().AddExternalConnectionAcceptor(
      grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
      backend.certificates.enabled() ? compat::ServerTls(backend.certificates.checked_files())
                                     : grpc::InsecureServerCredentials());
  builder.RegisterAsyncGenericService(&parts->router.service());
  // gRPC keeps a connection to one queue. Threads that shared a queue would wake each other for
  // every step of a call.
  for (int i = 0; i < backend.options.threads; ++i) {
    parts->queues.push_back(builder.AddCompletionQueue());
  }
  parts->server = builder.BuildAndStart();
  if (!parts->server) return absl::InternalError("gRPC did not start. --log-level debug says why.");

  for (const auto& queue : parts->queues) {
    parts->router.Serve(*queue);
    parts->threads.emplace_back(RunContinuations, queue.get());
  }
  parts->listener->Start(std::bind_front(&Parts::TakeConnection, parts.get()));
  return std::unique_ptr<GrpcServer>(new GrpcServer(std::move(parts)));
}

GrpcServer::GrpcServer(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

// Shutdown alone would also wait for idle clients to acknowledge it, so connections are closed as
// soon as no call of ours is left.
GrpcServer::~GrpcServer() {
  parts_->listener.reset();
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
