#include "curvegp/server/grpc/unary_call.h"

namespace curvegp::server {

void UnaryCall::Reply(const absl::Status& status, const Proto&, const Proto& response,
                      Lease& memory) {
  if (!status.ok()) return End(status);
  const grpc::ByteBuffer reply = Serialize(response);
  stream_.WriteAndFinish(reply, {}, grpc::Status::OK,
                         AfterSending(reply, memory, [self = shared_from_this()](bool) {}));
}

}  // namespace curvegp::server
