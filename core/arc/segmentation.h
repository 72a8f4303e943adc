// Divides a track into spells of one pace, and stops.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp::arc {

// What the clock does between two fixes: it runs at `rate` for a share of the time, and stands for
// the rest.
struct Leg {
  double rate = 1;
  double moving_share = 1;
  // Whether the track sets off in a new direction.
  bool turns = false;

  bool operator==(const Leg&) const = default;
};

// The one of `values` that has the share `level` of them, which is under 1, below it.
double OrderStatistic(std::vector<double> values, double level);

// The most probable legs of a switching model. `fixes` are two or more positions at ascending
// times. With `one_pace`, every rate is 0 or 1. Takes time linear in the number of fixes.
absl::StatusOr<std::vector<Leg>> FindLegs(std::span<const Observation> fixes, bool one_pace,
                                          const Cancelled& cancelled);

}  // namespace curvegp::arc
