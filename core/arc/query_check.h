#pragma once

#include "absl/status/statusor.h"
#include "curvegp/core/arc/arc_length.h"
#include "curvegp/core/process/quadrature.h"

namespace curvegp::arc {

// Checks all that can be checked without computing, and returns the interval of the curve.
absl::StatusOr<Interval> CheckQuery(const ArcLengthQuery& query);

}  // namespace curvegp::arc
