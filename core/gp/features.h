#pragma once

#include "curvegp/core/matrix.h"

namespace curvegp {

// What a feature map makes of preprocessed samples: a column or entry for each.
struct Features {
  Matrix values;
  // Added to the prior mean. Empty means zero.
  Vector mean = {};
  // Prior variance that no training sample can explain. Empty means zero.
  Vector unexplained = {};
};

}  // namespace curvegp
