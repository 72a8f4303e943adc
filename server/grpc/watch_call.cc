#include "curvegp/server/grpc/watch_call.h"

#include <utility>

namespace curvegp::server {

void WatchCall::Begin() {
  if (OpenStream()) ReadAndDispatch();
}

void WatchCall::Reply(const absl::Status& status, const Proto& request, const Proto&, Lease&) {
  if (!status.ok() && !absl::IsNotFound(status)) return End(status);
  question_.CopyFrom(request);
  Check();
}

void WatchCall::Check() {
  if (const absl::Status waiting = CheckWaiting(); !waiting.ok()) return End(waiting);
  grpc::health::v1::HealthCheckResponse answer;
  Answering answering;
  if (!method_.answer(question_, answer, answering).ok()) answer.set_status(answer.SERVICE_UNKNOWN);
  if (std::exchange(sent_, answer.status()) != answer.status()) {
    stream_.Write(Serialize(answer),
                  Then([this, self = shared_from_this()](bool) { CheckLater(); }));
  } else {
    CheckLater();
  }
}

void WatchCall::CheckLater() {
  if (port_.draining) return End(Stopping());
  alarm_.Set(&arrival_->queue, std::chrono::system_clock::now() + std::chrono::milliseconds(200),
             Then([this, self = shared_from_this()](bool) { Check(); }));
}

}  // namespace curvegp::server
