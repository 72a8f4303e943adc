// The inverse problem: from an expected length to a hyperparameter.
#pragma once

#include <functional>
#include <span>

#include "absl/status/statusor.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp::arc {

using MeanLength = std::function<absl::StatusOr<double>(const TimeModel&)>;

// Returns `model` with the hyperparameter that makes `mean_length` equal `length`. Exactly one must
// lack a value, and it must be a variance or a length scale. Where several values give the length,
// as they can with observations, finds the one nearest to a variance of 1 or to a length scale of a
// tenth of the `duration`.
absl::StatusOr<TimeModel> SolveForLength(const TimeModel& model,
                                         std::span<const Observation> observations, double duration,
                                         double length, const MeanLength& mean_length);

}  // namespace curvegp::arc
