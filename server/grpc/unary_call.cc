#include "curvegp/server/grpc/unary_call.h"

namespace curvegp::server {

void UnaryCall::Reply(const absl::Status& status, const Proto&, const Proto& response) {
  if (!status.ok()) return End(status);
  stream_.WriteAndFinish(Serialize(response), {}, grpc::Status::OK, KeepAlive());
}

}  // namespace curvegp::server
