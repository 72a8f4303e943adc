// A few points that stand for the spread of a posterior around its mode.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/gp/optimizer.h"

namespace curvegp {

// The weight of an outer node in the three-point Gauss-Hermite rule. To estimate E f, add to
// f(mode) this weight times f(point) - f(mode) for each sigma point.
inline constexpr double kSigmaPointWeight = 1.0 / 6;

// Two points on each principal axis of the first `count` coordinates, where the density has fallen
// as far as a Gaussian's at sqrt(3) standard deviations. Placing them by density lets them follow a
// skewed posterior. `objective` is given an empty gradient when only its value is wanted.
absl::StatusOr<std::vector<Vector>> SigmaPoints(const Objective& objective,
                                                std::span<const Parameter> parameters,
                                                const Minimum& mode, Index count);

}  // namespace curvegp
