// Rows of impedance, divided into sweeps. Each sweep is a sample.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/formats/reader.h"

namespace curvegp {

// In hertz and ohms. The imaginary part is negative when capacitive.
struct ImpedancePoint {
  double frequency = 0;
  double real = 0;
  double imaginary = 0;
  // Points of different cycles are never in one sweep.
  double cycle = 0;
  // The line of the file.
  size_t line = 0;
};
inline constexpr size_t kValuesPerPoint = sizeof(ImpedancePoint) / sizeof(double);

using Sweep = std::span<const ImpedancePoint>;

// A sweep ends where the cycle changes or the frequency turns back. The points of a cycle that are
// in no order at all are one sweep. Fails if there are none, or if frequencies keep repeating.
absl::StatusOr<std::vector<Sweep>> SplitSweeps(std::span<const ImpedancePoint> points);

// A sample with the sweep as its curves "re" and "im". A frequency that was measured twice in a row
// gets the mean.
Record SweepRecord(Sweep sweep, const std::string& file);

}  // namespace curvegp
