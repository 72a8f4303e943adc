// Wrong reference values. A row that the others contradict gets noise as large as its own
// residual, so it stays in the data but no longer pulls the fit.
#pragma once

#include "curvegp/core/gp/posterior.h"

namespace curvegp {

// The mean and standard deviation after pulling in values that are far from all the rest.
struct Standardization {
  double center;
  double scale;
};
Standardization RobustStandardization(const Vector& values);

// Noise inflations (see noise.h) to start from: only a wild standardised target is doubted.
Vector InitialInflation(const Vector& targets);

// Noise inflations in the light of a fit's held-out predictions.
Vector Inflation(const Vector& targets, const Marginals& held_out, double noise_variance);

// Each held-out residual in units of its own standard deviation.
Vector Standardized(const Vector& targets, const Marginals& held_out);

// Without those too large for even a heavy tail: blunders say nothing about a new sample.
Vector WithoutBlunders(const Vector& standardized);

}  // namespace curvegp
