// Choosing the axis that a model reads, from the training curves.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/curves/axis.h"

namespace curvegp {

// Positions from `low` to `high`, both included, in the curves' own unit.
struct Range {
  double low = 0;
  double high = 0;
};

struct RangeFilter {
  // Empty keeps everything.
  std::vector<Range> keep = {};
  std::vector<Range> exclude = {};
  // Outer limits for single curves, by name.
  std::map<std::string, Range> bounds = {};

  bool Passes(const std::string& curve, double position) const;
};

struct CommonAxis {
  Axis axis;
  // Tells the user when the axis was cut because too few samples reach its ends; else empty.
  std::string note;
};

// Chooses a grid that the samples' curves called `name` have in common, and uses those of its
// points that pass `filter` and that at least three samples reach. A sample may lack the curve. If
// `alone`, no other curve is wanted, so a sample's only curve matches when either name is empty.
absl::StatusOr<CommonAxis> ChooseAxis(std::span<const Sample* const> samples,
                                      const std::string& name, bool alone,
                                      const RangeFilter& filter);

}  // namespace curvegp
