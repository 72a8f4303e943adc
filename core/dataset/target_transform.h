#pragma once

#include <algorithm>
#include <cmath>
#include <string_view>

#include "absl/status/statusor.h"

namespace curvegp {

// The values that a target can take. No answer or limit lies outside them.
struct Bounds {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;

  double Clamp(double value) const { return std::clamp(value, low, high); }
};

// Maps a target to the whole real line, where a Gaussian process can describe it.
struct TargetTransform {
  enum class Kind { kNone, kLog, kLogit };

  struct Moments {
    double mean;
    double stddev;
  };

  Kind kind = Kind::kNone;
  // The bounds of kLogit.
  double low = 0;
  double high = 100;

  // The transform called `name`, which is "none", "log" or "logit".
  static absl::StatusOr<TargetTransform> Named(std::string_view name, double low = 0,
                                               double high = 100);
  std::string_view name() const;

  // InvalidArgument if `target` is outside the transform's domain.
  absl::StatusOr<double> Forward(double target) const;
  double Inverse(double transformed) const;
  // The derivative of Forward, inside its domain.
  double Slope(double target) const;

  // The mean and standard deviation, in the target's units, of a variable that is Gaussian on the
  // transformed scale.
  Moments InverseMoments(double mean, double stddev) const;
};

}  // namespace curvegp
