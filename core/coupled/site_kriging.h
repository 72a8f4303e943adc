// Whole curves at sites where a process was not recorded.
#pragma once

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/coupled/curve_bands.h"
#include "curvegp/core/coupled/network.h"

namespace curvegp {

enum class SiteMethod {
  // The curve of the nearest recorded site, with no band.
  kNearest,
  // Each time is kriged separately, with a trend and a scale of its own and a kernel that all
  // share.
  kPerTime,
  // The curves are split into parts, such as their level and their slow and fast changes, and each
  // part is kriged with a kernel of its own.
  kCurves,
  // Like kCurves, but the kernels also take the other process as an input. That process must be
  // recorded at the wanted sites.
  kCoupled,
};

// The recorded sites of `network` must have no gaps. Bands are scaled to the errors made when each
// recorded site is predicted from the others.
absl::StatusOr<CurveBands> KrigeSites(const Network& network, int process, const Indices& wanted,
                                      SiteMethod method, const Cancelled& cancelled);

}  // namespace curvegp
