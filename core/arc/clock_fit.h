// Finds the clock by which a track keeps one pace.
#pragma once

#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "curvegp/core/arc/clock.h"
#include "curvegp/core/cancelled.h"

namespace curvegp::arc {

// Nothing if real time serves. The clock depends on the observations alone, so a fitted model that
// is given again meets the same one.
absl::StatusOr<std::optional<Clock>> FitClock(std::span<const Observation> observations,
                                              const Cancelled& cancelled);

}  // namespace curvegp::arc
