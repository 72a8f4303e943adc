#include "curvegp/server/scheduler.h"

namespace curvegp::server {
namespace {

// Whoever sends bulk work cares for throughput, and would rather wait than retry.
constexpr int kBulkPatience = 20;

}  // namespace

// With twice as many bulk threads as cores, the kernel shares time between a few huge jobs and the
// merely large ones behind them.
Scheduler::Scheduler(const ServerOptions& options)
    : quick_({.threads = options.threads,
              .max_wait = options.max_wait,
              .max_bytes = options.buffer_bytes()}),
      bulk_({.threads = 2 * options.threads,
             .max_wait = kBulkPatience * options.max_wait,
             .max_bytes = options.buffer_bytes()}) {}

void Scheduler::Run(size_t cost, size_t bytes, WorkQueue::Job job) {
  if (cost <= kInlineCost) return job(WorkQueue::Verdict::kRun);
  (cost <= kQuickCost ? quick_ : bulk_).Submit(bytes, std::move(job));
}

}  // namespace curvegp::server
