#include "curvegp/core/models/targets/calibration.h"

#include <algorithm>
#include <cmath>

#include "boost/math/distributions/students_t.hpp"
#include "curvegp/core/curves/spread.h"
#include "curvegp/core/models/prediction.h"

namespace curvegp {
namespace {

namespace policies = boost::math::policies;
using StudentT = boost::math::students_t_distribution<
    double, policies::policy<policies::promote_double<false>,
                             policies::domain_error<policies::ignore_error>,
                             policies::overflow_error<policies::ignore_error>>>;

// A noise-free target leaves residuals of exactly zero.
constexpr double kSmallestScale = 1e-3;

double UnitHalfWidth(double degrees, double level) {
  return quantile(complement(StudentT(degrees), (1 - level) / 2));
}

// By expectation-maximisation.
Calibration MostLikelyScale(const Vector& residuals, double degrees) {
  const Eigen::ArrayXd squares = residuals.array().square();
  double variance = squares.mean();
  for (int iteration = 0; iteration < 30; ++iteration) {
    variance = std::max(variance, kSmallestScale * kSmallestScale);
    variance = ((degrees + 1) * squares / (degrees + squares / variance)).mean();
  }
  return {std::max(std::sqrt(variance), kSmallestScale), degrees};
}

Calibration MostLikely(const Vector& residuals, double most_degrees) {
  Calibration best(1, most_degrees);
  double best_likelihood = -HUGE_VAL;
  for (const double degrees :
       {Calibration::kFewestDegrees, 4.0, 5.0, 7.0, 10.0, 15.0, 30.0, Calibration::kMostDegrees}) {
    const Calibration fit = MostLikelyScale(residuals, std::min(degrees, most_degrees));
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

Calibration Calibration::Fit(const Vector& residuals, Index independent) {
  const double count = static_cast<double>(independent);
  const Calibration fitted =
      MostLikely(residuals, std::clamp(count - 1, kFewestDegrees, kMostDegrees));

  // The counted quantile needs no assumption but is noisy, so it takes over as samples accumulate.
  constexpr double kSamplesForHalfTrust = 100;
  const double trust = count / (count + kSamplesForHalfTrust);
  const double counted = Quantile(residuals.cwiseAbs(), kDefaultLevel * (1 + 1 / count));
  const double stretch = std::lerp(1.0, counted / fitted.HalfWidth(kDefaultLevel), trust);
  return {std::max(fitted.scale() * stretch, kSmallestScale), fitted.degrees()};
}

Calibration::Calibration(double scale, double degrees)
    : scale_(scale),
      degrees_(degrees),
      usual_half_width_(scale * UnitHalfWidth(degrees, kDefaultLevel)) {}

double Calibration::stddev() const { return scale_ * std::sqrt(degrees_ / (degrees_ - 2)); }

double Calibration::HalfWidth(double level) const {
  return level == kDefaultLevel ? usual_half_width_ : scale_ * UnitHalfWidth(degrees_, level);
}

double Calibration::Cdf(double residual) const {
  return cdf(StudentT(degrees_), residual / scale_);
}

double Calibration::LogDensity(double residual) const {
  const double z = residual / scale_;
  return std::log(pdf(StudentT(degrees_), 0) / scale_) -
         (degrees_ + 1) / 2 * std::log1p(z * z / degrees_);
}

}  // namespace curvegp
