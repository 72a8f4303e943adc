#include "curvegp/core/arc/nakagami_speed.h"

#include <algorithm>
#include <cmath>

#include "boost/math/special_functions/gamma.hpp"

namespace curvegp::arc {
namespace {

namespace policies = boost::math::policies;
// A result that is not finite is caught when the integrals are summed, so Boost need not throw.
using NoThrowPolicy = policies::policy<
    policies::domain_error<policies::ignore_error>, policies::pole_error<policies::ignore_error>,
    policies::overflow_error<policies::ignore_error>,
    policies::evaluation_error<policies::ignore_error>, policies::promote_double<false>>;

// The layout of Marginal::coefficients.
enum { kShape, kStddevOfSquare };

double StddevOfSquare(const Slope& slope) {
  return std::sqrt(SquaredSlope::CovarianceOfSlopes(slope, slope, slope.variance));
}

double Shape(const Slope& slope) {
  const double stddev = StddevOfSquare(slope);
  return stddev > 0 ? std::min(std::pow(slope.MeanSquaredSpeed() / stddev, 2), 1e100) : 1e100;
}

// 2F1(-1/2, -1/2; shape; correlation) - 1.
double Hypergeometric(double shape, double correlation) {
  double term = correlation / (4 * shape);
  double sum = term;
  for (double n = 1; n * std::abs(term) > 1e-7 * std::abs(sum) && n < 1e4; ++n) {
    term *= (n - 0.5) * (n - 0.5) / ((shape + n) * (n + 1)) * correlation;
    sum += term;
  }
  return sum;
}

}  // namespace

Marginal NakagamiSpeed::At(const Slope& slope) const {
  const double shape = Shape(slope);
  // Beyond this the ratio of gamma functions is the root of the shape, to the last digit.
  const double ratio =
      shape > 1e16
          ? 1
          : 1 / std::sqrt(shape) / boost::math::tgamma_delta_ratio(shape, 0.5, NoThrowPolicy());
  return {.slope = slope,
          .mean = ratio * std::sqrt(slope.MeanSquaredSpeed()),
          .coefficients = {shape, StddevOfSquare(slope)}};
}

// Where the thesis takes the prior's correlation and the second time's shape, this takes the
// posterior's own correlation and the geometric mean of the shapes. For a prior they are the same.
double NakagamiSpeed::Covariance(const Marginal& left, const Marginal& right,
                                 const AxisArray& covariance) const {
  const double spread = left.coefficients[kStddevOfSquare] * right.coefficients[kStddevOfSquare];
  if (!(spread > 0)) return 0;
  const double correlation =
      SquaredSlope::CovarianceOfSlopes(left.slope, right.slope, covariance) / spread;
  return left.mean * right.mean *
         Hypergeometric(std::sqrt(left.coefficients[kShape] * right.coefficients[kShape]),
                        std::clamp(correlation, -1.0, 1.0));
}

double NakagamiSpeed::Density(const Slope& slope, double speed) {
  if (speed <= 0) return 0;
  const double shape = Shape(slope);
  const double rate = shape / slope.MeanSquaredSpeed();
  return 2 * speed * rate *
         boost::math::gamma_p_derivative(shape, rate * speed * speed, NoThrowPolicy());
}

}  // namespace curvegp::arc
