// The part of a series that a forecast can carry on for ever: a straight line, and cycles.
#pragma once

#include "curvegp/core/matrix.h"

namespace curvegp {

struct Trend {
  Vector mean;
  // The uncertainty of `mean`, which grows beyond the observed times.
  Vector variance;
};

// Has an entry for each of `series`, which is centred, evenly spaced and NaN where it is unknown.
// The mean is zero unless a line or a cycle has a lower BIC than an autoregression alone.
// `least_variance` is as for FitAutoregression.
Trend FitTrend(const Vector& series, double least_variance);

}  // namespace curvegp
