#include "curvegp/core/dataset/target_transform.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// The trapezoid rule converges geometrically on a smooth function times a Gaussian.
TargetTransform::Moments IntegrateMoments(const TargetTransform& transform, double mean,
                                          double stddev) {
  constexpr double kReach = 7;
  const int steps = static_cast<int>(kReach * std::clamp(2 * stddev, 1.5, 50.0));
  const double median = transform.Inverse(mean);
  double mass = 0;
  double first = 0;
  double second = 0;
  for (int step = -steps; step <= steps; ++step) {
    const double z = kReach * step / steps;
    const double weight = std::exp(-z * z / 2);
    const double offset = transform.Inverse(mean + stddev * z) - median;
    mass += weight;
    first += weight * offset;
    second += weight * offset * offset;
  }
  const double shift = first / mass;
  return {median + shift, std::sqrt(std::max(second / mass - shift * shift, 0.0))};
}

}  // namespace

absl::StatusOr<TargetTransform> TargetTransform::Named(std::string_view name, double low,
                                                       double high) {
  if (name == "logit" && !(low < high && std::isfinite(high - low))) {
    return InvalidArgument("the bounds of logit are {} and {}, but must be finite and rise", low,
                           high);
  }
  for (const Kind kind : {Kind::kNone, Kind::kLog, Kind::kLogit}) {
    if (const TargetTransform transform{kind, low, high}; transform.name() == name)
      return transform;
  }
  return InvalidArgument("the transform \"{:.20}\" is not one of none, log, logit", name);
}

std::string_view TargetTransform::name() const {
  return kind == Kind::kLog ? "log" : kind == Kind::kLogit ? "logit" : "none";
}

absl::StatusOr<double> TargetTransform::Forward(double target) const {
  if (!std::isfinite(target)) return InvalidArgument("{} is not a finite number", target);
  if (kind == Kind::kNone) return target;
  if (kind == Kind::kLog) {
    if (target > 0) return std::log(target);
    return InvalidArgument("the log transform needs a positive value, not {}", target);
  }
  if (low < target && target < high) return std::log((target - low) / (high - target));
  return InvalidArgument("the logit transform needs a value strictly between {} and {}, not {}",
                         low, high, target);
}

double TargetTransform::Inverse(double transformed) const {
  if (kind == Kind::kNone) return transformed;
  if (kind == Kind::kLog) return std::exp(transformed);
  return low + (high - low) / (1 + std::exp(-transformed));
}

double TargetTransform::Slope(double target) const {
  if (kind == Kind::kNone) return 1;
  return kind == Kind::kLog ? 1 / target : 1 / (target - low) + 1 / (high - target);
}

TargetTransform::Moments TargetTransform::InverseMoments(double mean, double stddev) const {
  if (kind == Kind::kNone || !std::isfinite(stddev)) return {mean, stddev};
  if (kind == Kind::kLogit) return IntegrateMoments(*this, mean, stddev);
  const double expectation = std::exp(mean + stddev * stddev / 2);
  return {expectation, expectation * std::sqrt(std::expm1(stddev * stddev))};
}

}  // namespace curvegp
