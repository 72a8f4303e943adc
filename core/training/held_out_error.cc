#include "curvegp/core/training/held_out_error.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/models/prediction.h"
#include "curvegp/core/models/targets/calibration.h"

namespace curvegp {
namespace {

// Of the mean of `values`, by the cluster-robust estimate.
double StandardError(const Vector& values, const Groups& groups) {
  const Vector centered = values.array() - values.mean();
  const Vector sums =
      Vector::NullaryExpr(std::ssize(groups), [&](Index g) { return centered(groups[g]).sum(); });
  const double count = static_cast<double>(groups.size());
  return sums.stableNorm() * std::sqrt(count / (count - 1)) / static_cast<double>(values.size());
}

}  // namespace

double EffectiveSize(const Vector& residuals, const Groups& groups) {
  // Kish's design effect, which is the variance of the residuals' sum over what it would be if they
  // were independent. Held-out residuals have a mean of zero, so none is subtracted.
  double squares = 0;
  for (const RowList& group : groups) squares += std::pow(residuals(group).sum(), 2);
  const double rows = static_cast<double>(residuals.size());
  const double size = squares > 0 ? rows * residuals.squaredNorm() / squares : rows;
  return std::clamp(size, static_cast<double>(groups.size()), rows);
}

ErrorRange RangeOfError(TargetKind kind, const Vector& losses, const Vector& gains,
                        const Groups& groups) {
  const double count = static_cast<double>(groups.size());
  const double mean = losses.mean();
  // The mean is positive and skewed, so its interval is symmetric on a logarithmic scale.
  const double factor = mean > 0 ? std::exp(Calibration(1, count - 1).HalfWidth(kDefaultLevel) *
                                            StandardError(losses, groups) / mean)
                                 : 1;
  ErrorRange range{mean / factor, mean * factor, groups.size(),
                   gains.mean() > StandardError(gains, groups)};
  if (kind == TargetKind::kClass) {
    // Even no mistake at all leaves room for this rate.
    range.high = std::clamp(range.high, 1 - std::pow(1 - kDefaultLevel, 1 / count), 1.0);
  } else {
    range.low = std::sqrt(range.low);
    range.high = std::sqrt(range.high);
  }
  return range;
}

}  // namespace curvegp
