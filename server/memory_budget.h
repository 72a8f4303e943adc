#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "absl/status/status.h"
#include "curvegp/server/options.h"

namespace curvegp::server {

// Working memory shared by calls that need far more than their request's size. Thread-safe.
class MemoryBudget {
 public:
  MemoryBudget(size_t bytes, Seconds max_wait) : total_(bytes), max_wait_(max_wait), free_(bytes) {}

  // Runs `work` once `bytes` are free; work that needs more than the whole budget runs alone.
  // ResourceExhausted after `max_wait`, and Cancelled once `abandoned` is true.
  absl::Status Run(size_t bytes, const std::function<bool()>& abandoned,
                   const std::function<absl::Status()>& work);

 private:
  absl::Status Take(size_t bytes, const std::function<bool()>& abandoned);

  const size_t total_;
  const Seconds max_wait_;
  std::mutex mutex_;
  std::condition_variable returned_;
  size_t free_;
};

}  // namespace curvegp::server
