#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/curves/distribution.h"

namespace curvegp {

// A smooth mean and covariance, and the measurement error, from a few readings a sample (thesis
// 4.2.3). The mean is a penalised spline. The covariance is that of spline coefficients, by maximum
// likelihood, so it is positive definite, which a smoothed surface of raw covariances is not.
// Held-out samples choose how smooth both are. There are at least two samples.
absl::StatusOr<CurveDistribution> FitSparseDistribution(const Layout& layout,
                                                        std::span<const Readings> samples,
                                                        const Cancelled& cancelled = {});

}  // namespace curvegp
