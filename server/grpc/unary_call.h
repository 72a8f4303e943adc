#pragma once

#include "curvegp/server/grpc/call.h"

namespace curvegp::server {

class UnaryCall final : public Call {
 public:
  using Call::Call;
  void Begin() { ReadAndDispatch(); }
  void Reply(const absl::Status& status, const Proto& request, const Proto& response,
             Lease& memory) override;
};

}  // namespace curvegp::server
