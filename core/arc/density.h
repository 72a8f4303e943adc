#pragma once

#include "curvegp/core/arc/arc_length.h"
#include "curvegp/core/arc/slope_process.h"

namespace curvegp::arc {

// The exact density of the speed, by inverting the Laplace transform of its square. The slope must
// have some variance.
ArcLengthItem SpeedDensity(const Slope& slope, double speed);

}  // namespace curvegp::arc
