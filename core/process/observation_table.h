// Observations as vectors and matrices, ready for linear algebra.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/process/time_kernel.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp {

// Rows are sorted by order and then by time.
struct ObservationTable {
  std::vector<EvaluationPoints> points = {};
  // A column for each output.
  Matrix values = {};
  // `noise` is each row's known noise variance. If that is still to be fitted, `noise` is 0 and
  // `open_noise` is 1; otherwise `open_noise` is 0.
  Vector noise = {};
  Vector open_noise = {};
};

// Measures times from `origin`. Repeated observations with known noise become one row, their
// precision-weighted mean: that loses nothing, and keeps the covariance well conditioned however
// small the noise is.
absl::StatusOr<ObservationTable> Tabulate(const TimeModel& model,
                                          std::span<const Observation> observations, double origin);

// The noise variance that `model` gives each row whose noise was open, and zero for the others.
Vector FittedNoise(const TimeModel& model, const ObservationTable& table);

}  // namespace curvegp
