#include "curvegp/core/process/lag_derivatives.h"

#include <array>
#include <cmath>
#include <numbers>

#include "curvegp/core/gp/simd.h"

namespace curvegp {
namespace {

using Table = Eigen::ArrayXXd;

ArrayX Decay(ArrayX exponents) {
  simd::Decay(exponents.data(), exponents.size());
  return exponents;
}

// l^2 f' = -x f, differentiated n times.
void SquaredExponential(double lengthscale, const ArrayX& x, Table& f) {
  const double rate = -1 / (lengthscale * lengthscale);
  f.col(0) = Decay(0.5 * rate * x.square());
  if (f.cols() > 1) f.col(1) = rate * x * f.col(0);
  for (int n = 1; n + 1 < f.cols(); ++n) f.col(n + 1) = rate * (x * f.col(n) + n * f.col(n - 1));
}

// (2 alpha l^2 + x^2) f' = -2 alpha x f, differentiated n times.
void RationalQuadratic(double lengthscale, double alpha, const ArrayX& x, Table& f) {
  const double spread = 2 * alpha * lengthscale * lengthscale;
  const ArrayX inverse = -(spread + x.square()).inverse();
  f.col(0) = Decay(-alpha * (x.square() / spread).log1p());
  if (f.cols() > 1) f.col(1) = 2 * alpha * inverse * x * f.col(0);
  for (int n = 1; n + 1 < f.cols(); ++n) {
    f.col(n + 1) =
        inverse * (2 * (alpha + n) * x * f.col(n) + n * (2 * alpha + n - 1) * f.col(n - 1));
  }
}

// f = p(s) exp(-s) with s = rate |x|. Each derivative turns the quadratic p into p' - p.
void Matern(double rate, std::array<double, 3> p, const ArrayX& x, TimeKernel::Branch branch,
            Table& f) {
  ArrayX slope = ArrayX::Constant(x.size(), rate);
  if (branch == TimeKernel::Branch::kBySignOfLag) {
    for (Index i = 0; i < x.size(); ++i) slope[i] = std::copysign(rate, x[i]);
  }
  const ArrayX s = slope * x;
  ArrayX decay = Decay(-s);
  for (int n = 0; n < f.cols(); ++n) {
    f.col(n) = (p[0] + s * (p[1] + s * p[2])) * decay;
    p = {p[1] - p[0], 2 * p[2] - p[1], -p[2]};
    decay *= slope;
  }
}

// f = exp(g) with g = (cos(w x) - 1) / l^2, so f' = g' f.
void Periodic(double lengthscale, double period, const ArrayX& x, Table& f) {
  const double w = 2 * std::numbers::pi / period;
  const double height = 1 / (lengthscale * lengthscale);
  const ArrayX half_sine = (0.5 * w * x).sin();
  f.col(0) = Decay(-2 * height * half_sine.square());
  if (f.cols() == 1) return;
  const std::array<ArrayX, 2> wave = {(w * x).sin(), 1 - 2 * half_sine.square()};
  for (int n = 0; n + 1 < f.cols(); ++n) {
    f.col(n + 1) = 0;
    for (int k = 0; k <= n; ++k) {
      const double amplitude = (k % 4 < 2 ? -height : height) * std::pow(w, k + 1);
      f.col(n + 1) += Binomial(n, k) * amplitude * wave[k % 2] * f.col(n - k);
    }
  }
}

Table FactorDerivatives(const KernelFactor& factor, const ArrayX& x, int order,
                        TimeKernel::Branch branch) {
  Table f(x.size(), order + 1);
  const double lengthscale = *factor.lengthscale;
  switch (factor.kind) {
    case KernelKind::kMatern12:
      Matern(1 / lengthscale, {1, 0, 0}, x, branch, f);
      break;
    case KernelKind::kMatern32:
      Matern(std::sqrt(3) / lengthscale, {1, 1, 0}, x, branch, f);
      break;
    case KernelKind::kMatern52:
      Matern(std::sqrt(5) / lengthscale, {1, 1, 1.0 / 3}, x, branch, f);
      break;
    case KernelKind::kRationalQuadratic:
      RationalQuadratic(lengthscale, *factor.alpha, x, f);
      break;
    case KernelKind::kPeriodic:
      Periodic(lengthscale, *factor.period, x, f);
      break;
    default:
      SquaredExponential(lengthscale, x, f);
  }
  return f;
}

}  // namespace

Table LagDerivatives(std::span<const KernelFactor> factors, const ArrayX& lags, int order,
                     TimeKernel::Branch branch) {
  if (factors.empty()) {
    Table one = Table::Zero(lags.size(), order + 1);
    one.col(0) = 1;
    return one;
  }
  Table product = FactorDerivatives(factors.front(), lags, order, branch);
  for (const KernelFactor& factor : factors.subspan(1)) {
    const Table next = FactorDerivatives(factor, lags, order, branch);
    // Leibniz's rule, from the top so that the lower columns are still the old ones.
    for (int n = order; n >= 0; --n) {
      product.col(n) *= next.col(0);
      for (int k = 1; k <= n; ++k) {
        product.col(n) += Binomial(n, k) * product.col(n - k) * next.col(k);
      }
    }
  }
  return product;
}

double FallingFactorial(int n, int k) {
  double product = 1;
  for (int i = 0; i < k; ++i) product *= n - i;
  return product;
}

double Binomial(int n, int k) { return FallingFactorial(n, k) / FallingFactorial(k, k); }

}  // namespace curvegp
