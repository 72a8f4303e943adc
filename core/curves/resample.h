#pragma once

#include "absl/status/status.h"
#include "curvegp/core/curves/axis.h"
#include "curvegp/core/curves/sample.h"

namespace curvegp {

// Writes `curve` at the used points of `axis`, in the axis's units, by piecewise cubic
// interpolation. A curve that has those very points is copied exactly.
//
// InvalidArgument if a value is not finite, the lengths or units disagree, the grid stops more than
// half a step short of the axis, or one gap in it hides more than 4 points and 5% of the axis.
absl::Status Resample(const Curve& curve, const Axis& axis, Eigen::Ref<Vector> resampled);

// Half a step beyond each end of `ascending`, which has two or more entries: how far it reaches.
std::pair<double, double> Reach(const VectorView& ascending);

}  // namespace curvegp
