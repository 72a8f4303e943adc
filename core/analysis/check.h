// Screening curves for faults, with no model and no reference values.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/curves/common_axis.h"
#include "curvegp/core/curves/sample.h"

namespace curvegp {

struct CheckOptions {
  // Empty means every curve.
  std::vector<std::string> curves = {};
  RangeFilter ranges = {};
};

struct Checked {
  // For each sample, what is wrong with it and the likely cause. Empty if nothing was found.
  std::vector<std::string> faults;
  // What could not be checked, a sentence each.
  std::vector<std::string> notes = {};
};

// Fewer samples than this cannot show which of them are odd.
inline constexpr size_t kFewestSamplesToCompare = 10;

// Tests each impedance sweep against physics, and compares every sample with the others as a model
// would compare it with its training curves. InvalidArgument if neither can be done.
absl::StatusOr<Checked> CheckCurves(std::span<const Sample> samples,
                                    const CheckOptions& options = {});

}  // namespace curvegp
