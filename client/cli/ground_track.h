#pragma once

#include "absl/status/status.h"
#include "curvegp/client/cli/observation_file.h"

namespace curvegp::cli {

// Turns longitudes and latitudes on the WGS 84 ellipsoid into metres east and north, and sorts them
// by time. The steps are laid end to end, so each keeps its length however far the track goes,
// which no map projection can offer.
absl::Status UnrollGroundTrack(Observations& fixes);

}  // namespace curvegp::cli
