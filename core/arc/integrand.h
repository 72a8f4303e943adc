// A function of the slope, known by its mean at one time and its covariance between two.
#pragma once

#include <vector>

#include "curvegp/core/arc/slope_process.h"

namespace curvegp::arc {

// The distribution of an integrand at one time.
struct Marginal {
  Slope slope = {};
  double mean = 0;
  // The integrand precomputes these once for each time, to make each covariance quick. What they
  // hold is up to the integrand.
  AxisArray inverse_stddev = {};
  std::vector<double> coefficients = {};
  std::vector<double> tail_stddevs = {};
};

class Integrand {
 public:
  virtual ~Integrand() = default;

  virtual Marginal At(const Slope& slope) const = 0;
  // `covariance` holds the covariance between the two slopes along each axis.
  virtual double Covariance(const Marginal& left, const Marginal& right,
                            const AxisArray& covariance) const = 0;
};

// |slope|^2, whose integral is the curve's energy.
class SquaredSlope final : public Integrand {
 public:
  Marginal At(const Slope& slope) const override {
    return {.slope = slope, .mean = (slope.mean.square() + slope.variance).sum()};
  }

  double Covariance(const Marginal& left, const Marginal& right,
                    const AxisArray& covariance) const override {
    return CovarianceOfSlopes(left.slope, right.slope, covariance);
  }

  // The covariance between |left|^2 and |right|^2, by Isserlis's theorem.
  static double CovarianceOfSlopes(const Slope& left, const Slope& right,
                                   const AxisArray& covariance) {
    return (covariance * (2 * covariance + 4 * left.mean * right.mean)).sum();
  }
};

}  // namespace curvegp::arc
