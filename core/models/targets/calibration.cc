#include "curvegp/core/models/targets/calibration.h"

#include <cmath>

#include "boost/math/distributions/students_t.hpp"
#include "curvegp/core/models/prediction.h"

namespace curvegp {
namespace {

namespace policies = boost::math::policies;
using StudentT = boost::math::students_t_distribution<
    double, policies::policy<policies::promote_double<false>,
                             policies::domain_error<policies::ignore_error>,
                             policies::overflow_error<policies::ignore_error>>>;

double UnitHalfWidth(double degrees, double level) {
  return quantile(complement(StudentT(degrees), (1 - level) / 2));
}

}  // namespace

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
