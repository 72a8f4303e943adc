#include "curvegp/server/grpc/unary_call.h"

namespace curvegp::server {

void UnaryCall::Await(Port& port, const Method& method, const Request& request) {
  const auto call = std::make_shared<UnaryCall>(port, method);
  request(&call->context_, &call->request_, &call->responder_,
          call->OnArrival([&] { Await(port, method, request); }));
}

void UnaryCall::Reply(const absl::Status& status, const Proto&, const Proto& response) {
  void* keep_alive = Then([self = shared_from_this()](bool) {});
  if (status.ok()) {
    responder_.Finish(Serialize(response), grpc::Status::OK, keep_alive);
  } else {
    responder_.FinishWithError(ToGrpc(status), keep_alive);
  }
}

}  // namespace curvegp::server
