// A curve as a response, through its principal component scores (thesis 8.3.1):
//
//   y(t) = mean(t) + sum_k score_k(x) component_k(t) + rest(t).
//
// Each score is predicted as a number. The rest is what the expansion truncates, and it counts as
// noise.
#pragma once

#include <vector>

#include "curvegp/core/models/targets/number_model.h"

namespace curvegp {

// Vectors and the matrix have a row per position, on the transformed scale.
struct CurveModel {
  // One transform and calibration serve every position.
  OutputCalibration output;
  Vector mean;
  Matrix components;
  // One per column of `components`.
  std::vector<NumberModel> scores;
  // Multiplies the variance that is propagated from the scores, because their errors are not
  // independent.
  Vector stretch;
  // The variance of the truncated remainder plus that of the scores' own measurement noise.
  Vector noise_variance;

  LatentMoments Predict(const Layout& layout, const Matrix& inputs) const;
  PredictiveMoments MomentsAt(const LatentMoments& latents, Index position, Index sample) const;
};

}  // namespace curvegp
