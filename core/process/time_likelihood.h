// How well a model explains observations, and how that changes with the model.
#pragma once

#include "absl/status/statusor.h"
#include "curvegp/core/process/observation_table.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp {

struct TimeLikelihood {
  // The negative log marginal likelihood, less a constant. The drift is integrated out (REML).
  double value = 0;
  // Its derivatives by the entries of the Gram matrix, those of the coregionalisation matrix, and
  // the open noise variance.
  Matrix by_gram = {};
  Matrix by_coregion = {};
  double by_noise = 0;
};

// The kernel between the rows of `table`, with a diagonal raised by one part in 10^10. That keeps
// the likelihood smooth when the observations are exact.
absl::StatusOr<Matrix> FittingGram(const KernelExpression& kernel, const ObservationTable& table);

// `drift` has a row for each row of `table`.
absl::StatusOr<TimeLikelihood> EvaluateLikelihood(const TimeModel& model,
                                                  const ObservationTable& table,
                                                  const Matrix& drift);

}  // namespace curvegp
