// Where to draw the line for a positive statistic, given its values on held-out samples.
#pragma once

#include "curvegp/core/matrix.h"

namespace curvegp {

// The largest of `values` that is no straggler. Stragglers are faulty samples: a limit that allowed
// for them would let every later fault pass.
double LargestSound(const Vector& values);

// A limit that an ordinary new sample seldom exceeds. `values` come from `groups` independent
// samples, and the fewer those are, the further the limit lies beyond them.
double OutlierLimit(const Vector& values, Index groups);

// A limit for the variance of an answer. Beyond it too few held-out samples lay to show that the
// intervals hold, and a Gaussian process that falls back on its mean understates how wrong that is.
double VarianceLimit(const Vector& variances);

// A limit for belonging to the class that `values` come from. It is tighter, as in SIMCA: materials
// that are worth telling apart are alike, and an identity test accepts some false alarms.
double MembershipLimit(const Vector& values);

}  // namespace curvegp
