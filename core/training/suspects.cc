#include "curvegp/core/training/suspects.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "curvegp/core/curves/spread.h"

namespace curvegp {
namespace {

// In standard deviations.
constexpr double kWild = 8;
constexpr double kBlunder = 7;
// In standard deviations of the target. A smaller error does no harm, whatever its cause.
constexpr double kMaterial = 0.15;
// When more rows than this disagree with a fit, it is the fit that is wrong.
constexpr double kLargestShare = 0.12;
constexpr double kWildShare = 0.03;
constexpr double kAcquittingGrowth = 1.5;

// The standard deviation of Gaussian residuals, from a quantile that a few wrong ones barely move.
double RobustStddev(const Vector& residuals) { return Quantile(residuals.cwiseAbs(), 0.75) / 1.15; }

// The size past which a residual is doubted.
double Threshold(const Vector& residuals, double stddevs) {
  return std::max(stddevs * RobustStddev(residuals),
                  Quantile(residuals.cwiseAbs(), 1 - kLargestShare));
}

// What the largest of this many Gaussian residuals exceeds about one time in twenty. A few rows
// leave the scale itself in doubt, hence the floor.
double SuspectStddevs(Index rows) {
  return std::max(3.3, std::sqrt(2 * std::log(static_cast<double>(rows))) + 0.45);
}

}  // namespace

Standardization RobustStandardization(const Vector& values) {
  const double median = Quantile(values, 0.5);
  const double reach = Threshold(values.array() - median, kWild);
  Spread spread =
      SpreadOfRows(values.cwiseMax(median - reach).cwiseMin(median + reach).transpose());
  // Nearly all values are the same, so the few others are the signal.
  if (spread.stddev[0] == 0) spread = SpreadOfRows(values.transpose());
  return {spread.mean[0], spread.stddev[0]};
}

Suspects::Suspects(Vector targets)
    : targets_(std::move(targets)),
      first_errors_(Eigen::ArrayXd::Constant(targets_.size(), HUGE_VAL)),
      acquitted_(Eigen::ArrayX<bool>::Zero(targets_.size())) {}

Vector Suspects::Initial() const {
  constexpr double kTypicalNoiseVariance = 0.01;
  const Eigen::ArrayX<bool> wild = targets_.array().abs() > kWild;
  // More than a few may be a real minority, which only a fit that includes them can show.
  if (wild.cast<double>().mean() > kWildShare) return Vector::Ones(targets_.size());
  return wild.select(targets_.cwiseAbs2() / kTypicalNoiseVariance, 1);
}

Vector Suspects::Revise(const Marginals& held_out, double noise_variance) {
  const Eigen::ArrayXd errors = (targets_ - held_out.mean).cwiseAbs();
  acquitted_ = acquitted_ || errors > kAcquittingGrowth * first_errors_;

  const Vector standardized = Standardized(targets_, held_out);
  // A fit that is better than it believes, as on a noise-free target, accuses nobody.
  const double threshold = std::max(Threshold(standardized, SuspectStddevs(targets_.size())), 2.0);
  const Eigen::ArrayX<bool> doubted =
      standardized.array().abs() > threshold && errors > kMaterial && !acquitted_;
  first_errors_ = doubted.select(first_errors_.isInf().select(errors, first_errors_), HUGE_VAL);
  return doubted.select(1 + errors.square() / noise_variance, 1);
}

Vector Standardized(const Vector& targets, const Marginals& held_out) {
  return (targets - held_out.mean).cwiseQuotient(held_out.variance.cwiseSqrt());
}

Vector WithoutBlunders(const Vector& standardized, const Vector& inflation) {
  const double threshold = Threshold(standardized, kBlunder);
  std::vector<double> kept;
  for (Index i = 0; i < standardized.size(); ++i) {
    if (inflation[i] == 1 || std::abs(standardized[i]) <= threshold)
      kept.push_back(standardized[i]);
  }
  return AsVector(kept);
}

}  // namespace curvegp
