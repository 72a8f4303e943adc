#pragma once

#include <optional>

#include "curvegp/server/grpc/call.h"
#include "grpc/health/v1/health.pb.h"
#include "grpcpp/alarm.h"

namespace curvegp::server {

// Health.Watch: asks Check again and again, and sends each answer that differs from the last.
//
// gRPC's own health service starts threads that compete with ours
// for every event, at the cost of a third of the throughput.
class WatchCall final : public Call {
 public:
  using Call::Call;
  void Begin();
  void Reply(const absl::Status& status, const Proto& request, const Proto& response,
             Lease& memory) override;

 private:
  void Check();
  void CheckLater();

  grpc::health::v1::HealthCheckRequest question_;
  std::optional<int> sent_;
  grpc::Alarm alarm_;
};

}  // namespace curvegp::server
