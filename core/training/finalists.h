// Large data sets choose among candidates on a sample of their rows. Only the best few are then
// conditioned on all.
#pragma once

#include <functional>
#include <vector>

#include "curvegp/core/training/candidate.h"

namespace curvegp {

inline constexpr Index kSelectionRows = 1500;

// At most kSelectionRows of the task's rows, spread over them, to be fitted under `options`.
Task SampleOf(const Task& task, const TrainOptions& options);

// From the candidates that were weighed on the sample to those that have weight, weighed again on
// all rows. Sets task.inflation, and reports progress, as Select does.
absl::StatusOr<std::vector<Candidate>> Finalists(Task& task, std::vector<Candidate> candidates,
                                                 const std::function<void(double)>& progress);

}  // namespace curvegp
