// Which candidates to fit.
#pragma once

#include <functional>
#include <vector>

#include "curvegp/core/training/candidate.h"
#include "curvegp/core/training/plan.h"

namespace curvegp {

// The candidates that were compared last, weighed and best first. Sets task.group_effect, and
// task.inflation, which marks the rows whose reference values cannot be believed. Reports the share
// of its work that is done to `progress`, from one thread at a time.
absl::StatusOr<std::vector<Candidate>> Select(Task& task, const Plan& plan,
                                              const std::function<void(double)>& progress);

// The first steps of that alone, for targets that stand in for classes: no row is doubted, and
// held-out predictions are not corrected.
absl::StatusOr<std::vector<Candidate>> Shortlist(Task task, const Plan& plan,
                                                 const std::function<void(double)>& progress);

}  // namespace curvegp
