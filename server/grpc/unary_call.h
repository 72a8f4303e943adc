#pragma once

#include "curvegp/server/grpc/call.h"

namespace curvegp::server {

class UnaryCall final : public Call {
 public:
  using Call::Call;
  void Reply(const absl::Status& status, const Proto& request, const Proto& response) override;

 private:
  void Begin() override { ReadAndDispatch(); }
};

}  // namespace curvegp::server
