#include "curvegp/core/arc/density.h"

#include <cmath>
#include <complex>
#include <numbers>

namespace curvegp::arc {
namespace {

using Complex = std::complex<double>;

// With L(u) = E exp(-u |slope|^2), exp(u q) L(u) is least along the real axis where the tilted mean
// of |slope|^2 is q. Returns 1 + 2 u s at that point for each axis, where s is the slope's variance
// along the axis.
AxisArray SaddlePoint(const Slope& slope, double q) {
  const AxisArray share = slope.variance / slope.variance.maxCoeff();
  const auto stretch = [&](double x) -> AxisArray { return 1 - share + share * std::exp(x); };
  double low = -200;
  double high = 200;
  for (int halving = 0; halving < 80; ++halving) {
    const double middle = (low + high) / 2;
    const AxisArray d = stretch(middle);
    (((slope.variance + slope.mean.square() / d) / d).sum() > q ? low : high) = middle;
  }
  return stretch(low);
}

}  // namespace

// The contour leaves the saddle upwards and bends left, along a hyperbola. On it the integrand
// never exceeds its value at the saddle, so nothing cancels and far tails keep their relative
// accuracy.
ArcLengthItem SpeedDensity(const Slope& slope, double speed) {
  const double q = speed * speed - slope.offset;
  const double certain = (slope.variance > 0).select(0, slope.mean.square()).sum();
  if (speed <= 0 || q <= certain) return {speed};

  const AxisArray d = SaddlePoint(slope, q);
  const AxisArray s = slope.variance / d;
  const AxisArray m2 = (slope.mean / d).square();
  const AxisArray distance = (s > 0).select(m2 * (d - 1).square() / slope.variance, 0);
  const double height = std::exp(-0.5 * (d.log() - (d - 1) / d + distance).sum());
  const double width = 1 / std::sqrt((2 * s * (s + 2 * m2)).sum());

  constexpr double kStep = 0.05;
  constexpr double kBend = 0.4;
  // The even and the odd nodes are summed separately, since their difference estimates the error.
  double sums[2] = {-0.5, 0};
  for (int n = 0; n < 1000; ++n) {
    const double x = n * kStep;
    const Complex z = width * Complex(-kBend * (std::cosh(x) - 1), std::sinh(x));
    Complex exponent = 0;
    for (Index k = 0; k < s.size(); ++k) {
      const Complex w = 2 * s[k] * z;
      exponent += 0.5 * (w - std::log(1.0 + w)) + m2[k] * z * w / (1.0 + w);
    }
    const Complex term = std::exp(exponent) * Complex(-kBend * std::sinh(x), std::cosh(x));
    sums[n % 2] += term.imag();
    if (std::abs(term) < 1e-17) break;
  }
  const double factor = 2 * speed * height * width * kStep * std::numbers::inv_pi;
  const double density = factor * (sums[0] + sums[1]);
  return {speed, density, factor * std::abs(sums[0] - sums[1]) + 1e-10 * density};
}

}  // namespace curvegp::arc
