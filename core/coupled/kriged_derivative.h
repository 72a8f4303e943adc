#pragma once

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/matrix.h"

namespace curvegp {

// A longer function is averaged down to this many values.
inline constexpr Index kMaxDerivativeBins = 2000;

// The derivative of a smooth function at the ascending `times` at which it has noisy `values`, by
// kriging with a fitted squared-exponential kernel and a drift of degree `order`. A long grid is
// averaged in runs of neighbours first, so time is linear in its length.
absl::StatusOr<Vector> KrigeDerivative(const Vector& times, const Vector& values, int order,
                                       const Cancelled& cancelled);

}  // namespace curvegp
