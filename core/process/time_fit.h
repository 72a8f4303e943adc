// Learns the open parts of a model from observations.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp {

inline constexpr Index kFewestObservationsToFit = 3;

// The most probable values under weak priors. Deterministic. Takes time linear in the number of
// observations: beyond a few hundred, the likelihood is a product over stretches of them.
//
// `alternatives` gets the sigma points (see sigma_points.h) of the kernel and the noise.
absl::StatusOr<TimeModel> FitTimeModel(const TimeModel& model,
                                       std::span<const Observation> observations,
                                       const Cancelled& cancelled,
                                       std::vector<TimeModel>* alternatives = nullptr);

}  // namespace curvegp
