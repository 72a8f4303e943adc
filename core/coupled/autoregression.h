#pragma once

#include "curvegp/core/matrix.h"

namespace curvegp {

// x_t = sum_j coefficients[j] x_(t-1-j) + innovation. Always stationary.
struct Autoregression {
  // There is always at least one coefficient.
  Vector coefficients;
  double innovation_variance;
  // The covariances of x_t with x_t, x_(t-1), ..., as many as there are coefficients.
  Vector autocovariances;
};

inline constexpr Index kMaxAutoregressionOrder = 3;

// Fits by Burg's method, with the order that has the lowest BIC. `series` has mean zero, and NaN
// where a value is missing. Its variance counts as at least `least_variance`, which must be
// positive.
Autoregression FitAutoregression(const Vector& series, double least_variance);

}  // namespace curvegp
