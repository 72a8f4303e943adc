// Fits the hyperparameters that a model leaves without a value to observations.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp {

inline constexpr Index kFewestObservationsToFit = 3;

// Returns the maximum a posteriori model under weak priors. Deterministic. Takes time linear in the
// number of observations: beyond a few hundred, it uses a composite likelihood, a product over
// blocks of them. A model without a drift gets an unknown constant, if any value is observed.
//
// If given, `alternatives` gets the models at the sigma points of the kernel's hyperparameters and
// the noise: two along each principal axis of their posterior, to represent its spread.
absl::StatusOr<TimeModel> FitTimeModel(const TimeModel& given,
                                       std::span<const Observation> observations,
                                       const Cancelled& cancelled,
                                       std::vector<TimeModel>* alternatives = nullptr);

}  // namespace curvegp
