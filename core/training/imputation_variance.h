// The noise that a training row's missing points add to its target.
#pragma once

#include "absl/status/statusor.h"
#include "curvegp/core/training/search_budget.h"
#include "curvegp/core/training/search_space.h"

namespace curvegp {

// For each row of `task`, which are `rows` of `curves`: the variance of a pilot model's prediction
// over the row's imputations, or 0 if the row is complete.
//
// As known noise, it makes sparse rows count less and stays out of the fitted noise. A new partial
// sample adds its own at prediction, so the uncertainty is counted once.
absl::StatusOr<Vector> ImputationVariance(const Task& task, const CurveFit& curves,
                                          const RowList& rows, const SearchSpace& space,
                                          const SearchBudget& budget, const TrainContext& context);

}  // namespace curvegp
