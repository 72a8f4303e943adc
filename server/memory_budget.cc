#include "curvegp/server/memory_budget.h"

#include <algorithm>

#include "absl/cleanup/cleanup.h"

namespace curvegp::server {

absl::Status MemoryBudget::Run(size_t bytes, const std::function<bool()>& abandoned,
                               const std::function<absl::Status()>& work) {
  bytes = std::min(bytes, total_);
  if (absl::Status taken = Take(bytes, abandoned); !taken.ok()) return taken;
  const absl::Cleanup give_back = [&] {
    const std::lock_guard lock(mutex_);
    free_ += bytes;
    returned_.notify_all();
  };
  return work();
}

absl::Status MemoryBudget::Take(size_t bytes, const std::function<bool()>& abandoned) {
  constexpr Seconds kLookForCaller{0.05};
  const auto deadline = Clock::now() + max_wait_;
  std::unique_lock lock(mutex_);
  while (free_ < bytes) {
    if (abandoned()) return absl::CancelledError("the caller has gone");
    if (Clock::now() > deadline) {
      return absl::ResourceExhaustedError("other large calls hold the server's memory. Try again.");
    }
    returned_.wait_for(lock, kLookForCaller);
  }
  free_ -= bytes;
  return absl::OkStatus();
}

}  // namespace curvegp::server
