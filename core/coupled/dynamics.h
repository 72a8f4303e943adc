// The truncated expansion as a dynamic linear model (Fontanella et al., equation 2): each process
// is its sites' means, plus the shared patterns times coefficients of its own, plus noise.
#pragma once

#include <array>

#include "absl/status/statusor.h"
#include "curvegp/core/coupled/curve_bands.h"
#include "curvegp/core/coupled/patterns.h"

namespace curvegp {

// Predicts both processes at their recorded sites, at every time and for `horizon` steps more.
// `patterns` is the number of patterns to use; zero keeps those that stand above the noise.
absl::StatusOr<std::array<CurveBands, 2>> SmoothNetwork(const Network& network, Index patterns,
                                                        Index horizon, const Cancelled& cancelled);

// The recorded sites get the `smoothed` means in their gaps. The others are left with no values.
void FillGaps(const CurveBands& smoothed, Series& series);

}  // namespace curvegp
