// The pointwise band of a predicted curve, from held-out errors.
#pragma once

#include "curvegp/core/gp/noise.h"
#include "curvegp/core/models/targets/calibration.h"

namespace curvegp {

// Matrices have a column per sample.
struct HeldOutScores {
  // A row per score: its true value, and its mean and variance without the sample's group.
  Matrix truth;
  Matrix mean;
  Matrix variance;
};

struct Band {
  // At each position. The variance is `stretch` times the sum of `truncation` and what the scores
  // pass on.
  Vector truncation;
  Vector stretch;
  Calibration calibration;
  // Of each training curve, without its group.
  Matrix mean;
  Matrix variance;
};

// `measured` is NaN where `completed` was inferred. `components` has a column per score.
absl::StatusOr<Band> FitBand(const Matrix& measured, const Matrix& completed,
                             const Matrix& components, const HeldOutScores& scores,
                             const Groups& groups);

}  // namespace curvegp
