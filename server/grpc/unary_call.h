#pragma once

#include "curvegp/server/grpc/call.h"

namespace curvegp::server {

class UnaryCall final : public Call {
 public:
  using Responder = grpc::ServerAsyncResponseWriter<grpc::ByteBuffer>;
  // Asks gRPC for one call of the method.
  using Request =
      std::function<void(grpc::ServerContext*, grpc::ByteBuffer*, Responder*, void* tag)>;

  // Keeps one call waiting for a caller until the server stops. The arguments must last as long.
  static void Await(Port& port, const Method& method, const Request& request);

  using Call::Call;
  void Reply(const absl::Status& status, const Proto& request, const Proto& response) override;

 private:
  void Begin() override { Dispatch(CheckToken()); }

  Responder responder_{&context_};
};

}  // namespace curvegp::server
