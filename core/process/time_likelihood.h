// The marginal likelihood of a model over time, and its gradients.
#pragma once

#include "absl/status/statusor.h"
#include "curvegp/core/process/observation_table.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp {

struct TimeLikelihood {
  // The negative log marginal likelihood, less a constant. The drift is integrated out (REML).
  double value = 0;
  // The derivatives of `value` with respect to the entries of the Gram matrix, the entries of the
  // coregionalisation matrix, and each row's noise variance.
  Matrix gram_gradient = {};
  Matrix coregion_gradient = {};
  Vector noise_gradient = {};
};

// The kernel between the rows of `table`, with a diagonal raised by one part in 10^10. That keeps
// the likelihood smooth when the observations are exact.
absl::StatusOr<Matrix> JitteredGram(const KernelExpression& kernel, const ObservationTable& table);

// `drift` has a row for each row of `table`.
absl::StatusOr<TimeLikelihood> EvaluateLikelihood(const TimeModel& model,
                                                  const ObservationTable& table,
                                                  const Matrix& drift);

}  // namespace curvegp
