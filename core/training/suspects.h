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

// Gives each row's noise inflation (see noise.h), from one fit to the next.
class Suspects {
 public:
  // `targets` are standardised.
  explicit Suspects(Vector targets);

  // Before any fit, only a wild value is doubted.
  Vector Initial() const;

  // After a fit with the inflations last given. A row whose error grew once it was doubted is
  // acquitted for good: other doubted rows had been predicting it, and blunders do not agree.
  Vector Revise(const Marginals& held_out, double noise_variance);

 private:
  Vector targets_;
  // When the doubt began; infinite for the other rows.
  Eigen::ArrayXd first_errors_;
  Eigen::ArrayX<bool> acquitted_;
};

// Each held-out residual in units of its own standard deviation.
Vector Standardized(const Vector& targets, const Marginals& held_out);

// Without the doubted ones that are too large for even a heavy tail: blunders say nothing about a
// new sample.
Vector WithoutBlunders(const Vector& standardized, const Vector& inflation);

}  // namespace curvegp
