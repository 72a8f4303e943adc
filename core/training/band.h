// The pointwise band of a predicted curve, from held-out errors.
#pragma once

#include "curvegp/core/gp/noise.h"
#include "curvegp/core/models/targets/calibration.h"

namespace curvegp {

// Each matrix has a row per score and a column per sample: the true values, and their out-of-fold
// means and variances.
struct HeldOutScores {
  Matrix truth;
  Matrix mean;
  Matrix variance;
};

struct Band {
  // The variance at each position is `stretch` times the sum of the `truncation` error's variance
  // and the variance that the scores pass on.
  Vector truncation;
  Vector stretch;
  Calibration calibration;
  // A column for each training curve, as predicted without its group.
  Matrix mean;
  Matrix variance;
};

// `measured` is NaN where `completed` was inferred. `components` has a column per score.
absl::StatusOr<Band> FitBand(const Matrix& measured, const Matrix& completed,
                             const Matrix& components, const HeldOutScores& scores,
                             const Groups& groups);

}  // namespace curvegp
