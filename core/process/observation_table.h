// Observations in the layout that linear algebra wants.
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
  std::vector<Sites> sites = {};
  // A column for each output.
  Matrix values = {};
  // Zero where `open_noise` is one: those rows have the variance that is still to be fitted.
  Vector noise = {};
  Vector open_noise = {};
};

// Counts times from `origin`. Repeats of known noise become one row, their weighted mean: that
// loses nothing, and keeps the covariance well conditioned however small the noise is.
absl::StatusOr<ObservationTable> Tabulate(const TimeModel& model,
                                          std::span<const Observation> observations, double origin);

}  // namespace curvegp
