// Tells when a curve at a new site is an extrapolation. Its band is calibrated on the recorded
// sites, each predicted from the others, so it says nothing of a site unlike them all.
#pragma once

#include <string>
#include <vector>

#include "curvegp/core/coupled/network.h"

namespace curvegp {

// For each of `sites`, what sets it apart from those where `process` is recorded, or nothing if it
// is like them. The recorded curves must have no gaps. `predicted` has a column for each site.
std::vector<std::string> ExtrapolationReasons(const Network& network, int process,
                                              const Indices& sites, const Matrix& predicted);

}  // namespace curvegp
