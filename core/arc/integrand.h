// A function of the slope, known by its mean at one time and its covariance between two.
#pragma once

#include <vector>

#include "curvegp/core/arc/slope_process.h"

namespace curvegp::arc {

// An integrand at one time.
struct Marginal {
  Slope slope = {};
  double mean = 0;
  // Whatever the integrand works out once, to make each covariance quick.
  AxisArray precision = {};
  std::vector<double> coefficients = {};
  std::vector<double> tails = {};
};

class Integrand {
 public:
  virtual ~Integrand() = default;

  virtual Marginal At(const Slope& slope) const = 0;
  // `covariance` is that between the two slopes, along each axis.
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
    return Between(left.slope, right.slope, covariance);
  }

  // By Isserlis's theorem.
  static double Between(const Slope& left, const Slope& right, const AxisArray& covariance) {
    return (covariance * (2 * covariance + 4 * left.mean * right.mean)).sum();
  }
};

}  // namespace curvegp::arc
