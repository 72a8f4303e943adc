#pragma once

#include <cmath>
#include <vector>

#include "curvegp/core/models/verdict/view.h"

namespace curvegp {

// What a target's own training vouches for. Beyond it an answer is an extrapolation, however
// ordinary the curve looks (as in ASTM E1655).
struct TargetLimits {
  // For a number or a curve: the limits of LatentMoments::mean and of LatentMoments::variance.
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
  double variance = HUGE_VAL;
  // For classes.
  std::vector<View> class_views = {};

  // Limits a little beyond `values`, which are the references of `groups` independent samples and
  // their held-out answers.
  static TargetLimits Around(const Matrix& values, Index groups) {
    // With few samples the next one often lies outside them all.
    const double margin =
        (values.maxCoeff() - values.minCoeff()) * (0.05 + 1 / static_cast<double>(groups));
    return {values.minCoeff() - margin, values.maxCoeff() + margin};
  }
};

}  // namespace curvegp
