#pragma once

#include "curvegp/server/options.h"
#include "curvegp/server/work_queue.h"

namespace curvegp::server {

// A job's cost is counted in multiplications, of which a core does several billion a second.
// Up to this, a job takes about as long as handing it to another thread and back.
inline constexpr size_t kInlineCost = 1'000'000;
// Up to this, it takes milliseconds.
inline constexpr size_t kQuickCost = 100'000'000;
inline constexpr size_t kBulkCost = kQuickCost + 1;

enum class Lane { kInline, kQuick, kBulk };

inline Lane LaneFor(size_t cost) {
  if (cost <= kInlineCost) return Lane::kInline;
  return cost <= kQuickCost ? Lane::kQuick : Lane::kBulk;
}

// Decides where a job runs. Quick and bulk jobs have their own queues and threads, so no amount of
// bulk work makes a quick job wait for it, or be shed. Thread-safe.
class Scheduler {
 public:
  explicit Scheduler(const ServerOptions& options);

  // An inline job runs before this returns.
  void Run(Lane lane, size_t bytes, WorkQueue::Job job);

  const WorkQueue& quick() const { return quick_; }
  const WorkQueue& bulk() const { return bulk_; }

 private:
  WorkQueue quick_;
  WorkQueue bulk_;
};

}  // namespace curvegp::server
