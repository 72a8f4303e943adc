// What a model believes about one target, before it is calibrated and put in the user's terms.
#pragma once

#include <span>

#include "curvegp/core/gp/posterior.h"

namespace curvegp {

// A column per sample. A number has one row, on its members' scale. A curve has one per position.
// Classes have one each, which holds its probability. Variances exclude measurement noise.
struct LatentMoments {
  Matrix mean;
  Matrix variance;

  // One column: the mixture of those from `first` on, with `weights` that sum to 1. It is right for
  // every kind of target, so several imputations at one sample can be answered as one.
  LatentMoments Mixed(Index first, std::span<const double> weights) const;
};

// The mean and variance of a mixture, so disagreement between its parts counts as variance.
Marginals Mix(std::span<const Marginals> parts, std::span<const double> weights);

}  // namespace curvegp
