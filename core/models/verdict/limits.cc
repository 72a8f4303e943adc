#include "curvegp/core/models/verdict/limits.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/spread.h"

namespace curvegp {
namespace {

// A floor, so that rounding error does not flag curves that the components span exactly.
constexpr double kSmallestLimit = 1e-7;

// The statistics are skewed, so margins are taken between their logarithms.
Vector Logarithms(const Vector& values) { return values.array().max(kSmallestLimit).log(); }

}  // namespace

double LargestSound(const Vector& values) {
  // Among few values, chance leaves wider gaps.
  const double jump = 5 + 200 / static_cast<double>(values.size());
  return LargestBeforeJump(values, jump, /*most_share=*/0.05);
}

double OutlierLimit(const Vector& values, Index groups) {
  const double largest = LargestSound(values);
  std::vector<double> sound = ToStdVector(values);
  std::erase_if(sound, [&](double value) { return value > largest; });
  const Vector logs = Logarithms(AsVector(sound));
  const double median = Quantile(logs, 0.5);
  const double high = Quantile(logs, 0.98);
  // The margin is in proportion to the spread, but a heavy tail is margin enough.
  const double count = static_cast<double>(groups);
  const double margin = std::min((0.4 + 4 / count) * (high - median), std::log(1.5 + 20 / count));
  // A statistic may hardly vary in training, and yet a small rise in it does no harm.
  return std::max(std::exp(high + margin), 2 * std::exp(median));
}

double VarianceLimit(const Vector& variances) {
  return std::max(1.4 * Quantile(variances, 0.95), 2 * Quantile(variances, 0.5));
}

double MembershipLimit(const Vector& values) {
  // About three standard deviations. A quartile, unlike the largest values, is well known from a
  // dozen samples.
  constexpr double kQuartileSteps = 4.75;
  const Vector logs = Logarithms(values);
  const double median = Quantile(logs, 0.5);
  // A class may have a minority of another form, which the quartile does not see.
  return std::exp(
      std::max(median + kQuartileSteps * (Quantile(logs, 0.75) - median), Quantile(logs, 0.9)));
}

}  // namespace curvegp
