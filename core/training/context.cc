#include "curvegp/core/training/context.h"

#include <cmath>

#include "curvegp/core/threads.h"

namespace curvegp {

absl::StatusOr<std::vector<std::string>> TrainContext::Run(
    const TrainOptions& options, const std::function<absl::Status(const TrainContext&)>& work) {
  Shared shared{options};
  const TrainContext whole(shared, 0, 1);
  CURVEGP_RETURN_IF_ERROR(WithThreads(options.threads, [&] { return work(whole); }));
  whole.Report(1);
  return std::move(shared.notes);
}

TrainContext TrainContext::Step(double from, double to) const {
  return {*shared_, std::lerp(from_, to_, from), std::lerp(from_, to_, to)};
}

void TrainContext::Report(double share) const {
  const double progress = std::lerp(from_, to_, share);
  const std::lock_guard lock(shared_->progress_mutex);
  if (progress <= shared_->progress || !options().progress) return;
  shared_->progress = progress;
  options().progress(progress);
}

}  // namespace curvegp
