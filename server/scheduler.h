#pragma once

#include <array>

#include "curvegp/server/memory_budget.h"
#include "curvegp/server/plan.h"
#include "curvegp/server/work_queue.h"

namespace curvegp::server {

// A job's cost is counted in multiplications, of which a core does several billion a second.
// Up to this, a job takes about as long as handing it to another thread and back.
inline constexpr size_t kInlineCost = 1'000'000;
// Up to this, it takes milliseconds.
inline constexpr size_t kQuickCost = 100'000'000;
inline constexpr size_t kBulkCost = kQuickCost + 1;

enum class Lane { kInline, kQuick, kBulk };

// Decides where a job runs. Each lane has its own threads, queue and memory, so no amount of bulk
// work makes a quick job wait for it, or be shed. Thread-safe.
class Scheduler {
 public:
  Scheduler(const ServerOptions& options, const Plan& plan);

  Lane LaneFor(size_t cost, size_t request_bytes, size_t work_bytes = 0) const;

  // An inline job runs before this returns. `bytes` are those of the job's request.
  void Run(Lane lane, size_t bytes, WorkQueue::Job job);

  // For the lane's work and answers. Inline work is small and holds a thread, so there it counts
  // only the answers that have yet to leave.
  MemoryBudget& memory(Lane lane) { return memory_[static_cast<int>(lane)]; }
  Seconds max_wait(Lane lane) const;

  const WorkQueue& quick() const { return quick_; }
  const WorkQueue& bulk() const { return bulk_; }

 private:
  const Seconds max_wait_;
  const Plan::LaneBytes quick_bytes_;
  std::array<MemoryBudget, 3> memory_;
  WorkQueue quick_;
  WorkQueue bulk_;
};

}  // namespace curvegp::server
