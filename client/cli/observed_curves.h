// The curves whose length a file asks for.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/client/cli/observation_file.h"

namespace curvegp::cli {

struct ObservedCurve {
  std::string id = {};
  Observations observations = {};
  // Whether only the path has a length, because the times are in another unit than the values.
  bool path = false;
};

// Reads a table of observations as one curve. Any file of impedance gives a curve for each sweep:
// the real and imaginary parts in ohms, over the decimal logarithm of the frequency in hertz.
absl::StatusOr<std::vector<ObservedCurve>> ReadObservedCurves(const std::string& path);

}  // namespace curvegp::cli
