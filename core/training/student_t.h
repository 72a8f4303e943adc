// Fitting Student's t to residuals. Its heavy tails let a few wrong values have little say.
#pragma once

#include "curvegp/core/gp/posterior.h"
#include "curvegp/core/models/targets/calibration.h"

namespace curvegp {

// The degrees of freedom wherever a robust measure is needed. Up to one residual in
// kRobustDegrees + 1 can be arbitrarily large without taking the scale with it.
inline constexpr double kRobustDegrees = 10;

// In standard deviations of the target. Smaller errors count against neither a row nor a recipe,
// or a noise-free target would be judged by its rounding.
inline constexpr double kNegligibleError = 0.02;

// Few groups say little about where errors are large, so variances are evened out. At this many
// groups, what the model predicts and the even level count the same.
inline constexpr double kGroupsForUnevenVariance = 15;

// The maximum-likelihood scale of `residuals` about zero. It is always positive.
double StudentTScale(const Vector& residuals, double degrees = kRobustDegrees);

// The error by which recipes are compared: the robust scale of the residuals, but never below
// kNegligibleError.
double RobustError(const Vector& targets, const Marginals& predicted);

// Each residual in units of the standard deviation that was predicted for it.
Vector StandardizedResiduals(const Vector& targets, const Marginals& predicted);

// Fits the tails by maximum likelihood, and then widens or narrows them towards the 95% interval
// that holds 95% of `residuals`. These come from `groups` specimens, and are worth
// `effective_size` independent samples. With few, the tails are heavier and the interval is wider.
Calibration FitCalibration(const Vector& residuals, Index groups, double effective_size);

}  // namespace curvegp
