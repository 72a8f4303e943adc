#include "curvegp/core/training/student_t.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/spread.h"
#include "curvegp/core/models/prediction.h"

namespace curvegp {
namespace {

// The counted quantile needs no assumption but is noisy, so it takes over from the fitted one as
// groups accumulate. At this many, each counts for half.
constexpr double kGroupsForCountedQuantile = 100;

Calibration MostLikely(const Vector& residuals, double most_degrees) {
  Calibration best(1, most_degrees);
  double best_likelihood = -HUGE_VAL;
  for (double degrees :
       {Calibration::kFewestDegrees, 4.0, 5.0, 7.0, 10.0, 15.0, 30.0, Calibration::kMostDegrees}) {
    degrees = std::min(degrees, most_degrees);
    const Calibration fit(StudentTScale(residuals, degrees), degrees);
    const double likelihood =
        residuals.unaryExpr([&](double r) { return fit.LogDensity(r); }).sum();
    if (likelihood > best_likelihood) {
      best = fit;
      best_likelihood = likelihood;
    }
  }
  return best;
}

}  // namespace

double StudentTScale(const Vector& residuals, double degrees) {
  // Expectation-maximisation climbs quickly from the median, whereas it would descend slowly from
  // a mean square that one wild value has made huge. A noise-free target leaves exact zeros.
  const Eigen::ArrayXd squares = residuals.array().square().max(1e-18);
  double variance = Quantile(squares, 0.5);
  for (int iteration = 0; iteration < 30; ++iteration) {
    variance = ((degrees + 1) * squares / (degrees + squares / variance)).mean();
  }
  return std::sqrt(variance);
}

double RobustError(const Vector& targets, const Marginals& predicted) {
  return std::hypot(StudentTScale(targets - predicted.mean), kNegligibleError);
}

Vector StandardizedResiduals(const Vector& targets, const Marginals& predicted) {
  return (targets - predicted.mean).cwiseQuotient(predicted.variance.cwiseSqrt());
}

Calibration FitCalibration(const Vector& residuals, Index groups, double effective_size) {
  const double count = static_cast<double>(groups);
  const Calibration fitted = MostLikely(
      residuals, std::clamp(count - 1, Calibration::kFewestDegrees, Calibration::kMostDegrees));
  const double counted = Quantile(residuals.cwiseAbs(), kDefaultLevel * (1 + 1 / count));
  // The scale is itself an estimate, which widens a prediction interval as Student's t says.
  const double widening = Calibration(1, std::max(effective_size - 1, Calibration::kFewestDegrees))
                              .HalfWidth(kDefaultLevel) /
                          Calibration(1, HUGE_VAL).HalfWidth(kDefaultLevel);
  const double factor = std::lerp(widening, counted / fitted.HalfWidth(kDefaultLevel),
                                  count / (count + kGroupsForCountedQuantile));
  return {fitted.scale() * factor, fitted.degrees()};
}

}  // namespace curvegp
