// The generated services, joined to the dispatcher.
#pragma once

#include <list>

#include "curvegp/server/grpc/stream_call.h"
#include "curvegp/server/grpc/unary_call.h"
#include "grpc/health/v1/health.grpc.pb.h"

namespace curvegp::server {

// Leaves the messages of unary and two-way methods as bytes. `Neighbour` is any message in the
// service's file: unless one is used, the linker drops that file's descriptor.
template <typename Generated, typename Neighbour>
class RawService : public Generated::Service {
 public:
  RawService() {
    for (int i = 0; i < descriptor_.method_count(); ++i) {
      if (IsRaw(i)) this->MarkMethodRaw(i);
    }
  }

  void Serve(Port& port, grpc::ServerCompletionQueue* queue) {
    for (int i = 0; i < descriptor_.method_count(); ++i) {
      if (!IsRaw(i)) continue;
      const Method& method = port.backend.dispatcher.MethodFor(descriptor_.method(i)->input_type());
      if (descriptor_.method(i)->client_streaming()) {
        streaming_.emplace_back([=, this](auto* context, auto* stream, void* tag) {
          this->RequestAsyncBidiStreaming(i, context, stream, queue, queue, tag);
        });
        StreamCall::Await(port, method, streaming_.back());
      } else {
        unary_.emplace_back([=, this](auto* context, auto* request, auto* responder, void* tag) {
          this->RequestAsyncUnary(i, context, request, responder, queue, queue, tag);
        });
        for (int n = 0; n < kAwaitedCalls; ++n) UnaryCall::Await(port, method, unary_.back());
      }
    }
  }

 private:
  // Calls kept ready for each method. A burst beyond that waits inside gRPC.
  static constexpr int kAwaitedCalls = 16;

  bool IsRaw(int index) const {
    const google::protobuf::MethodDescriptor& method = *descriptor_.method(index);
    return method.client_streaming() == method.server_streaming();
  }

  const google::protobuf::ServiceDescriptor& descriptor_ =
      *Neighbour::descriptor()->file()->service(0);
  std::list<UnaryCall::Request> unary_;
  std::list<StreamCall::Request> streaming_;
};

// gRPC's own health service is hidden from reflection, and starts threads that compete with ours
// for every event, at the cost of a third of the throughput.
class HealthService final
    : public RawService<grpc::health::v1::Health, grpc::health::v1::HealthCheckRequest> {
 public:
  explicit HealthService(Port& port) : port_(port) {}

  // Holds one of gRPC's threads.
  grpc::Status Watch(grpc::ServerContext* context,
                     const grpc::health::v1::HealthCheckRequest* request,
                     grpc::ServerWriter<grpc::health::v1::HealthCheckResponse>* writer) override;

 private:
  Port& port_;
};

}  // namespace curvegp::server
