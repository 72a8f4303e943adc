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
  // Positive, for each site.
  Vector noise_variances = {};
};

// Every cell given all the others and itself. `values` has a row for each time and NaN for a
// missing cell, so a forecast is a row of NaN at the end. Linear in both times and sites.
absl::StatusOr<CurveBands> Smooth(const DynamicModel& model, const Matrix& values,
                                  const Cancelled& cancelled = {});

}  // namespace curvegp
