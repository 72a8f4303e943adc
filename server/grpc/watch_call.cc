#include "curvegp/server/grpc/watch_call.h"

#include <utility>

namespace curvegp::server {

void WatchCall::Reply(const absl::Status& status, const Proto& request, const Proto&) {
  if (!status.ok() && !absl::IsNotFound(status)) return End(status);
  question_.CopyFrom(request);
  Check();
}

void WatchCall::Check() {
  if (const absl::Status waiting = CheckWaiting(); !waiting.ok()) return End(waiting);
  grpc::health::v1::HealthCheckResponse answer;
  if (!method_.answer(question_, answer, {}).ok()) answer.set_status(answer.SERVICE_UNKNOWN);
  if (std::exchange(sent_, answer.status()) != answer.status()) {
    stream_.Write(Serialize(answer),
                  Then([this, self = shared_from_this()](bool) { CheckLater(); }));
  } else {
    CheckLater();
  }
}

void WatchCall::CheckLater() {
  if (port_.draining) return End(absl::UnavailableError("the server is stopping"));
  alarm_.Set(&queue_, std::chrono::system_clock::now() + std::chrono::milliseconds(200),
             Then([this, self = shared_from_this()](bool) { Check(); }));
}

}  // namespace curvegp::server
