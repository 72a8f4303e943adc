#pragma once

#include "curvegp/core/matrix.h"

namespace curvegp {

// The predictive mean and variance of a new measurement, noise included, with a row for each time
// and a column for each site.
struct CurveBands {
  Matrix mean = {};
  Matrix variance = {};
};

}  // namespace curvegp
