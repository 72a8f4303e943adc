// A dynamic linear model: y_t = loadings a_t + e_t, where each coefficient in a_t follows its own
// autoregression, and e_t is independent between sites and times.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/coupled/autoregression.h"
#include "curvegp/core/coupled/curve_bands.h"

namespace curvegp {

struct DynamicModel {
  // A row for each site and a column for each coefficient.
  Matrix loadings = {};
  std::vector<Autoregression> dynamics = {};
  // The variance of e_t at each site, which must be positive.
  Vector noise_variances = {};
};

// Predicts a new measurement in every cell, given all the observed cells, its own included.
// `values` has a row for each time and NaN for a missing cell, so a forecast is a row of NaN at the
// end. The cost is linear in both times and sites.
absl::StatusOr<CurveBands> KalmanSmooth(const DynamicModel& model, const Matrix& values,
                                        const Cancelled& cancelled = {});

}  // namespace curvegp
