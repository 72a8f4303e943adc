// The kernels that users name, and their sums and products, as plain data.
//
// With r = |x - x'| / lengthscale, each is `variance` times:
//   se        exp(-r^2 / 2)
//   matern12  exp(-r)
//   matern32  (1 + s) exp(-s),            s = sqrt(3) r
//   matern52  (1 + s + s^2 / 3) exp(-s),  s = sqrt(5) r
//   rq        (1 + r^2 / (2 alpha))^-alpha
//   periodic  exp(-2 sum_d sin^2(pi (x_d - x'_d) / period) / lengthscale^2)
//   linear    x . x'
//   poly      (offset + x . x')^degree
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace curvegp {

enum class KernelKind {
  kSquaredExponential,
  kMatern12,
  kMatern32,
  kMatern52,
  kRationalQuadratic,
  kPeriodic,
  kLinear,
  kPolynomial,
};

// One named kernel. A hyperparameter without a value is left for fitting.
struct KernelFactor {
  KernelKind kind = KernelKind::kSquaredExponential;
  std::optional<double> variance = {};
  std::optional<double> lengthscale = {};
  std::optional<double> alpha = {};
  std::optional<double> period = {};
  std::optional<double> offset = {};
  int degree = 2;
};

struct Hyperparameter {
  std::string_view name;
  std::optional<double> KernelFactor::*value;
};

// The hyperparameters of a kind, all positive, the variance first.
std::vector<Hyperparameter> Hyperparameters(KernelKind kind);

std::string_view Name(KernelKind kind);

using KernelProduct = std::vector<KernelFactor>;
// A sum of products.
using KernelExpression = std::vector<KernelProduct>;

inline constexpr int kMaxKernelFactors = 16;
inline constexpr int kMaxPolynomialDegree = 8;

// Reads text such as "linear + se(lengthscale=2) * periodic(period=0.5)".
absl::StatusOr<KernelExpression> ParseKernel(std::string_view text);

// Text that ParseKernel reads back exactly.
std::string ToString(const KernelExpression& expression);

}  // namespace curvegp
