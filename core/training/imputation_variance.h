// The noise that a training row's missing points add to its target.
#pragma once

#include "absl/status/statusor.h"
#include "curvegp/core/dataset/curve_table.h"
#include "curvegp/core/training/candidate.h"
#include "curvegp/core/training/plan.h"

namespace curvegp {

// For each of the task's rows, which are `rows` of `curves`: the variance of a first model's
// prediction over the row's imputations. Empty if every row is complete.
//
// As Noise::known, it makes vague rows count less, and stays out of the fitted noise. A new partial
// sample adds its own, so the doubt is counted once.
absl::StatusOr<Vector> ImputationVariance(const Task& task, const Plan& plan,
                                          const CurveFit& curves, const RowList& rows);

}  // namespace curvegp
