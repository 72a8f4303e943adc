// Putting a curve on a model's axis: by interpolation where that is safe, or else point by point.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/curves/axis.h"
#include "curvegp/core/curves/sample.h"

namespace curvegp {

// One measured value, in the axis's units.
struct Reading {
  // The nearest point of the axis or, from a Layout, the nearest row.
  Index row = 0;
  // The position on the axis's own scale: 0 at its first used point and 1 at its last.
  double coordinate = 0;
  double value = 0;
};

// In ascending order.
using Readings = std::vector<Reading>;

// Writes `curve` at the used points of `axis`, in the axis's units, by piecewise cubic
// interpolation. A curve that has those very points is copied exactly.
//
// Returns false, leaving `resampled` unspecified, if the curve is partial: it has a gap wider than
// 1.5 of the axis's steps, or ends more than 0.75 of a step short. So a single missing cell makes
// it partial. InvalidArgument if a value is not finite, or the lengths or units disagree.
absl::StatusOr<bool> ResampleIfComplete(const Curve& curve, const Axis& axis,
                                        Eigen::Ref<Vector> resampled);

// The points of `curve` that lie on `axis`, or within half a step of it. There may be none.
absl::StatusOr<Readings> ReadingsOf(const Curve& curve, const Axis& axis);

}  // namespace curvegp
