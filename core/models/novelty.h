#pragma once

#include <vector>

#include "curvegp/core/curves/layout.h"
#include "curvegp/core/gp/noise.h"
#include "curvegp/core/gp/packed_matrix.h"
#include "curvegp/core/models/prediction.h"

namespace curvegp {

// Hotelling's T^2 and the residual Q, from the principal components of the curves as they came:
// preprocessing would hide a wrong unit.
struct NoveltyDetector {
  // Curves are compared as scale (x - center), which gives each a mean squared norm of 1.
  Vector center;
  Vector scale;
  // One orthonormal component per row, and the variance along each.
  PackedMatrix components;
  Vector variances;
  double t2_limit = 0;
  double q_limit = 0;
  // A covariate outside these bounds is far from all that were seen.
  Vector covariate_low = {};
  Vector covariate_high = {};

  // The limits come from samples that the components were not fitted to, whole groups at a time.
  static NoveltyDetector Fit(const Layout& layout, const Matrix& inputs, const Groups& groups);

  std::vector<Novelty> Judge(const Layout& layout, const Matrix& inputs) const;
};

}  // namespace curvegp
