// The posterior mean and variance of one target, before they are calibrated and converted to the
// target's units.
#pragma once

#include <span>

#include "curvegp/core/gp/posterior.h"

namespace curvegp {

// Both matrices have a column per sample. A number has one row, on its members' standardised scale.
// A curve has a row per position. Classes have a row each, whose mean is the class's probability.
// Variances exclude measurement noise.
struct LatentMoments {
  Matrix mean;
  Matrix variance;

  // The moments, as a single column, of a mixture of the columns from `first` on, with `weights`
  // that sum to 1. This holds for every kind of target, so the predictions for several imputations
  // of one sample can be combined into one.
  LatentMoments Mixed(Index first, std::span<const double> weights) const;
};

// The mean and variance of a mixture, so disagreement between its parts counts as variance.
Marginals Mix(std::span<const Marginals> parts, std::span<const double> weights);

}  // namespace curvegp
