#pragma once

#include <string>
#include <vector>

#include "curvegp/core/curves/sample.h"
#include "curvegp/core/matrix.h"

namespace curvegp {

// A sample's curve is about mean + functions * scores.
struct Components {
  struct Curve {
    std::string name;
    // Ascending.
    Grid grid;
    Vector mean;
    // One eigenfunction per column. With one curve, each has a mean square of 1 along the axis.
    // Several curves share their scores, and each counts in inverse proportion to its variance.
    Matrix functions;
    // The variance of a measured value about its reconstruction from the components.
    double noise_variance = 0;
    bool logarithmic = false;
  };

  std::vector<Curve> curves = {};
  // The scores' variances, descending, and each as a share of all variance, noise included.
  Vector eigenvalues = {};
  Vector shares = {};
  // A column per sample: integrals for complete curves, and else conditional expectations.
  Matrix scores = {};
  // Whether the curves were so sparse that the mean and covariance are splines.
  bool smoothed = false;
  std::vector<std::string> notes = {};
};

// How many of the descending `variances` to keep: at most `wanted` or, for 0, 99% of their sum.
Index CountComponents(const Vector& variances, Index wanted);

}  // namespace curvegp
