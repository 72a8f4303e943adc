#pragma once

#include "curvegp/core/matrix.h"

namespace curvegp {

// What a new measurement would be, with a row for each time and a column for each site.
struct CurveBands {
  Matrix mean = {};
  Matrix variance = {};
};

}  // namespace curvegp
