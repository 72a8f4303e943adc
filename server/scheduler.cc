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

Scheduler::Scheduler(const ServerOptions& options)
    : quick_({.threads = options.threads,
              .max_wait = options.max_wait,
              .max_bytes = options.buffer_bytes()}),
      bulk_({.threads = options.threads + kSpareBulkThreads,
             .max_wait = kBulkPatience * options.max_wait,
             .max_bytes = 2 * options.buffer_bytes(),
             .niceness = kBulkNiceness}) {}

void Scheduler::Run(Lane lane, size_t bytes, WorkQueue::Job job) {
  if (lane == Lane::kInline) return job(WorkQueue::Verdict::kRun);
  (lane == Lane::kQuick ? quick_ : bulk_).Submit(bytes, std::move(job));
}

}  // namespace curvegp::server
