#include "curvegp/server/scheduler.h"

namespace curvegp::server {
namespace {

// Whoever sends bulk work cares for throughput, and would rather wait than retry.
constexpr int kBulkPatience = 20;
// With more threads than cores, the kernel shares time between huge jobs and the modest ones behind
// them. Their low priority keeps them out of the way of the other lanes.
constexpr int kSpareBulkThreads = 16;
constexpr int kBulkNiceness = 10;

}  // namespace

Scheduler::Scheduler(const ServerOptions& options, const Plan& plan)
    : max_wait_(options.max_wait),
      quick_bytes_(plan.quick),
      memory_{MemoryBudget(plan.inline_answers), MemoryBudget(plan.quick.work),
              MemoryBudget(plan.bulk.work)},
      quick_({.threads = options.threads,
              .max_wait = max_wait(Lane::kQuick),
              .max_bytes = plan.quick.requests}),
      bulk_({.threads = options.threads + kSpareBulkThreads,
             .max_wait = max_wait(Lane::kBulk),
             .max_bytes = plan.bulk.requests,
             .niceness = kBulkNiceness}) {}

Lane Scheduler::LaneFor(size_t cost, size_t request_bytes, size_t work_bytes) const {
  if (cost <= kInlineCost) return Lane::kInline;
  // Several quick jobs must fit their lane at once.
  const bool light =
      request_bytes <= quick_bytes_.requests / 4 && work_bytes <= quick_bytes_.work / 2;
  return cost <= kQuickCost && light ? Lane::kQuick : Lane::kBulk;
}

Seconds Scheduler::max_wait(Lane lane) const {
  return lane == Lane::kBulk ? kBulkPatience * max_wait_ : max_wait_;
}

void Scheduler::Run(Lane lane, size_t bytes, WorkQueue::Job job) {
  if (lane == Lane::kInline) return job(WorkQueue::Verdict::kRun);
  (lane == Lane::kQuick ? quick_ : bulk_).Submit(bytes, std::move(job));
}

}  // namespace curvegp::server
