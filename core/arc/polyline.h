#pragma once

#include <optional>
#include <span>

#include "curvegp/core/process/quadrature.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp::arc {

// The naive length: straight lines between the observed values in order of time, cut off at the
// ends of `range`. Values at one time are averaged. Returns nothing unless there are values at two
// or more times.
std::optional<double> PolylineLength(std::span<const Observation> observations, bool path,
                                     const Interval& range);

}  // namespace curvegp::arc
