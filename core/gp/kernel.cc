#include "curvegp/core/gp/kernel.h"

#include <cmath>
#include <cstdlib>

#include "curvegp/core/gp/expression_values.h"
#include "fmt/format.h"

namespace curvegp {
namespace {

// Calls visit(value, prior, redundant) for each hyperparameter, in the order of Parameters().
void ForEachHyperparameter(auto& kernel, auto visit) {
  for (auto* expression : {&kernel.joint, &kernel.additive}) {
    for (auto& product : *expression) {
      for (auto& factor : product) {
        for (const auto [name, member] : Hyperparameters(factor.kind)) {
          const bool variance = member == &KernelFactor::variance;
          const auto prior = variance                               ? &KernelPriors::variance
                             : member == &KernelFactor::lengthscale ? &KernelPriors::lengthscale
                                                                    : &KernelPriors::other;
          visit(factor.*member, prior, variance && &factor != &product.front());
        }
      }
    }
  }
  for (auto& variance : kernel.interactions) visit(variance, &KernelPriors::variance, false);
}

// The coefficients of the elementary symmetric polynomials e_1, e_2, ... of the per-coordinate
// kernels. Orders above the dimension are left out, as they have no terms.
std::vector<double> OrderWeights(const Kernel& kernel, Index dimension) {
  std::vector<double> weights = {1};
  double scale = 1;
  for (Index n = 2; n <= std::min(dimension, std::ssize(kernel.interactions) + 1); ++n) {
    scale *= static_cast<double>(n) / static_cast<double>(dimension - n + 1);
    weights.push_back(*kernel.interactions[n - 2] * scale);
  }
  return weights;
}

// The elementary symmetric polynomials e_1 to e_orders of along(0), along(1), ..., built up one
// coordinate at a time.
std::vector<Array> SymmetricSums(Index dimension, size_t orders, const auto& along) {
  std::vector<Array> sums(orders);
  for (Index d = 0; d < dimension; ++d) {
    Array value = along(d);
    for (size_t n = std::min<size_t>(orders - 1, d); n > 0; --n) {
      Accumulate(sums[n], value * sums[n - 1]);
    }
    Accumulate(sums[0], std::move(value));
  }
  return sums;
}

Array AdditivePart(const Kernel& kernel, Index dimension, const auto& along) {
  const std::vector<double> weights = OrderWeights(kernel, dimension);
  std::vector<Array> sums = SymmetricSums(dimension, weights.size(), along);
  for (size_t n = 1; n < sums.size(); ++n) sums[0] += weights[n] * sums[n];
  return std::move(sums[0]);
}

auto AlongCoordinates(const Kernel& kernel, const Points& a, const MatrixView& b) {
  return [&](Index d) {
    Pairs pairs(a, b, d);
    return Evaluate(kernel.additive, pairs);
  };
}

void PullbackPairs(const KernelExpression& expression, Pairs& pairs, const Array& weights,
                   Index offset, KernelGradient& gradient) {
  const bool moving = gradient.a.size() > 0;
  Pairs::Adjoint adjoint = Pullback(expression, pairs, weights, moving,
                                    gradient.parameters.tail(gradient.parameters.size() - offset));
  if (moving) pairs.Pullback(std::move(adjoint), gradient.a, gradient.b);
}

void PullbackAdditive(const Kernel& kernel, const Points& a, const MatrixView& b,
                      const Array& weights, KernelGradient& gradient) {
  const Index offset = HyperparameterCount(kernel.joint);
  const std::vector<double> order_weights = OrderWeights(kernel, a.dimension());
  const size_t orders = order_weights.size();
  std::vector<Array> sums;
  if (orders > 1) sums = SymmetricSums(a.dimension(), orders, AlongCoordinates(kernel, a, b));
  Index next = offset + HyperparameterCount(kernel.additive);
  for (size_t n = 1; n < orders; ++n) {
    gradient.parameters[next++] += order_weights[n] * (weights * sums[n]).sum();
  }

  for (Index d = 0; d < a.dimension(); ++d) {
    Pairs pairs(a, b, d);
    if (orders == 1) {
      PullbackPairs(kernel.additive, pairs, weights, offset, gradient);
      continue;
    }
    // The derivative of e_n is e_{n-1} of the other coordinates.
    const Array value = Evaluate(kernel.additive, pairs);
    Array without = Array::Ones(value.rows(), value.cols());
    Array share = without;
    for (size_t n = 1; n < orders; ++n) {
      without = sums[n - 1] - value * without;
      share += order_weights[n] * without;
    }
    PullbackPairs(kernel.additive, pairs, weights * share, offset, gradient);
  }
}

}  // namespace

std::vector<Parameter> Kernel::Parameters(const KernelPriors& priors) const {
  std::vector<Parameter> parameters;
  ForEachHyperparameter(*this, [&](std::optional<double> value, auto prior, bool redundant) {
    parameters.push_back(value || redundant ? Pinned(std::log(value.value_or(1))) : priors.*prior);
  });
  return parameters;
}

Kernel Kernel::At(const VectorView& parameters) const {
  Kernel kernel = *this;
  Index next = 0;
  ForEachHyperparameter(kernel, [&](std::optional<double>& value, auto, bool) {
    value = std::exp(parameters[next++]);
  });
  return kernel;
}

bool Kernel::Complete() const {
  bool complete = !joint.empty() || !additive.empty();
  ForEachHyperparameter(*this, [&](std::optional<double> value, auto, bool) {
    complete = complete && value > 0 && std::isfinite(*value);
  });
  return complete;
}

Matrix Kernel::Cross(const Points& a, const MatrixView& b) const {
  Matrix cross = Matrix::Zero(a.size(), b.cols());
  AddCross(a, b, cross);
  return cross;
}

void Kernel::AddCross(const Points& a, const MatrixView& b, Matrix& sum) const {
  Pairs pairs(a, b);
  AddValues(joint, pairs, sum);
  if (additive.empty()) return;
  sum += AdditivePart(*this, a.dimension(), AlongCoordinates(*this, a, b)).matrix();
}

Vector Kernel::Diagonal(const MatrixView& points) const {
  Vector diagonal(points.cols());
  for (Index j = 0; j < points.cols(); ++j) {
    diagonal[j] = EvaluateOnDiagonal(joint, points.col(j).squaredNorm());
  }
  if (additive.empty()) return diagonal;
  const auto along = [&](Index d) -> Array {
    return points.row(d).transpose().array().unaryExpr(
        [&](double x) { return EvaluateOnDiagonal(additive, x * x); });
  };
  return diagonal + AdditivePart(*this, points.rows(), along).matrix();
}

void Kernel::Pullback(const Points& a, const MatrixView& b, const Array& weights,
                      KernelGradient& gradient) const {
  if (!joint.empty()) {
    Pairs pairs(a, b);
    PullbackPairs(joint, pairs, weights, 0, gradient);
  }
  if (!additive.empty()) PullbackAdditive(*this, a, b, weights, gradient);
}

std::string Kernel::Describe() const {
  Kernel rounded = *this;
  ForEachHyperparameter(rounded, [](std::optional<double>& value, auto, bool) {
    if (value) value = std::strtod(fmt::format("{:.3g}", *value).c_str(), nullptr);
  });
  std::string text = ToString(rounded.joint);
  if (additive.empty()) return text;
  return fmt::format("{}{}additive[{}] to order {}", text, text.empty() ? "" : " + ",
                     ToString(rounded.additive), interactions.size() + 1);
}

}  // namespace curvegp
