#pragma once

#include <vector>

#include "curvegp/core/curves/distribution.h"
#include "curvegp/core/gp/noise.h"
#include "curvegp/core/gp/packed_matrix.h"
#include "curvegp/core/models/prediction.h"

namespace curvegp {

// Detects outliers by Hotelling's T^2 and the residual Q, from the leading principal components of
// the raw curves: preprocessing would hide a wrong unit. A partial sample is judged by the
// conditional mean of its curves, which is ordinary unless the measured points force it not to be.
struct NoveltyDetector {
  // The first rows of the distribution's components.
  PackedMatrix components;
  double t2_limit = 0;
  double q_limit = 0;
  // A covariate outside these bounds is far from all that were seen.
  Vector covariate_low = {};
  Vector covariate_high = {};

  // The limits come from samples that the components were not fitted to, whole groups at a time.
  // `smoothing_residuals` has each sample's Completion::SmoothingResidual.
  static NoveltyDetector Fit(const Layout& layout, const CurveDistribution& distribution,
                             const Matrix& inputs, const Vector& smoothing_residuals,
                             const Groups& groups);

  // The novelty of each column of `inputs`. `smoothing_residual` is added to every Q.
  std::vector<Novelty> Judge(const Layout& layout, const CurveDistribution& distribution,
                             const Matrix& inputs, double smoothing_residual = 0) const;
};

}  // namespace curvegp
