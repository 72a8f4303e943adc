#include "curvegp/core/process/time_kernel.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "curvegp/core/process/lag_derivatives.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// This many entries are computed at once: few enough for the temporaries to stay in cache.
constexpr Index kChunk = 1024;
// Keeps every power that the derivatives and moments take within the range of a double.
constexpr double kSmallestValue = 1e-60;
constexpr double kLargestValue = 1e60;

int Smoothness(KernelKind kind) {
  if (kind == KernelKind::kMatern12) return 0;
  if (kind == KernelKind::kMatern32) return 1;
  return kind == KernelKind::kMatern52 ? 2 : kMaxDerivativeOrder;
}

KernelKind Roughest(const KernelExpression& expression) {
  KernelKind roughest = KernelKind::kSquaredExponential;
  for (const KernelProduct& product : expression) {
    for (const KernelFactor& factor : product) {
      if (Smoothness(factor.kind) < Smoothness(roughest)) roughest = factor.kind;
    }
  }
  return roughest;
}

double EffectiveLengthscale(const KernelFactor& factor) {
  if (factor.kind == KernelKind::kPeriodic) {
    return std::min(*factor.lengthscale, 1.0) * *factor.period / (2 * std::numbers::pi);
  }
  if (factor.kind != KernelKind::kRationalQuadratic) return *factor.lengthscale;
  return *factor.lengthscale * std::min(1.0, std::sqrt(2 * *factor.alpha));
}

absl::Status CheckValues(const KernelFactor& factor) {
  for (const Hyperparameter& hyperparameter : Hyperparameters(factor.kind)) {
    const std::optional<double>& value = factor.*hyperparameter.value;
    if (!value) {
      return InvalidArgument("the {} kernel needs its {}, or observations to fit it to",
                             Name(factor.kind), hyperparameter.name);
    }
    if (!(*value >= kSmallestValue && *value <= kLargestValue)) {
      return InvalidArgument("the {} kernel's {} is {}, but must lie between {} and {}",
                             Name(factor.kind), hyperparameter.name, *value, kSmallestValue,
                             kLargestValue);
    }
  }
  return absl::OkStatus();
}

// Multiplies the polynomial by (offset + x)^degree.
void MultiplyByLinearFactors(std::vector<double>& polynomial, double offset, int degree) {
  for (int power = 0; power < degree; ++power) {
    polynomial.push_back(0);
    for (size_t p = polynomial.size() - 1; p > 0; --p) {
      polynomial[p] = offset * polynomial[p] + polynomial[p - 1];
    }
    polynomial[0] *= offset;
  }
}

// The derivative of sum_p c_p (t u)^p, i times by t and j times by u.
ArrayX PolynomialDerivative(std::span<const double> c, const ArrayX& t, int i, const ArrayX& u,
                            int j) {
  const int lowest = std::max(i, j);
  ArrayX sum = ArrayX::Zero(t.size());
  for (int p = static_cast<int>(c.size()) - 1; p >= lowest; --p) {
    sum = sum * t * u + c[p] * FallingFactorial(p, i) * FallingFactorial(p, j);
  }
  for (int power = i; power < lowest; ++power) sum *= t;
  for (int power = j; power < lowest; ++power) sum *= u;
  return sum;
}

double AlternatingSign(int n) { return n % 2 == 0 ? 1 : -1; }

}  // namespace

int Smoothness(const KernelExpression& expression) { return Smoothness(Roughest(expression)); }

absl::Status CheckOrder(const KernelExpression& expression, int order) {
  if (order < 0 || order > kMaxDerivativeOrder) {
    return InvalidArgument("the order of a derivative runs from 0 to {}, but this one is {}",
                           kMaxDerivativeOrder, order);
  }
  if (order <= Smoothness(expression)) return absl::OkStatus();
  return InvalidArgument(
      "paths of the {} kernel have no derivative of order {}. Use a smoother kernel, such as {}.",
      Name(Roughest(expression)), order, order <= 2 ? "matern52" : "se");
}

absl::StatusOr<TimeKernel> TimeKernel::Create(const KernelExpression& expression, double origin) {
  if (expression.empty()) return InvalidArgument("the kernel is empty");
  TimeKernel kernel;
  kernel.origin_ = origin;
  kernel.analytic_ = Smoothness(expression) == kMaxDerivativeOrder;
  double sharpest = 0;
  for (const KernelProduct& product : expression) {
    Term& term = kernel.terms_.emplace_back();
    double sharpness = 0;
    for (const KernelFactor& factor : product) {
      CURVEGP_RETURN_IF_ERROR(CheckValues(factor));
      for (double& coefficient : term.polynomial) coefficient *= *factor.variance;
      if (factor.kind == KernelKind::kLinear) {
        MultiplyByLinearFactors(term.polynomial, 0, 1);
      } else if (factor.kind == KernelKind::kPolynomial) {
        MultiplyByLinearFactors(term.polynomial, *factor.offset, factor.degree);
      } else {
        term.stationary.push_back(factor);
        sharpness = std::hypot(sharpness, 1 / EffectiveLengthscale(factor));
      }
    }
    if (std::ssize(term.polynomial) > kMaxProductDegree + 1) {
      return InvalidArgument("the polynomial kernels of a product may reach degree {} together",
                             kMaxProductDegree);
    }
    kernel.stationary_ = kernel.stationary_ && term.polynomial.size() == 1;
    sharpest = std::max(sharpest, sharpness);
  }
  kernel.shortest_lengthscale_ = 1 / sharpest;
  return kernel;
}

TimeKernel TimeKernel::Scaled(double factor) const {
  TimeKernel scaled = *this;
  for (Term& term : scaled.terms_) {
    for (double& coefficient : term.polynomial) coefficient *= factor;
  }
  return scaled;
}

ArrayX TimeKernel::Elementwise(const EvaluationPoints& left, const EvaluationPoints& right,
                               Branch branch) const {
  const int i = left.order;
  const int j = right.order;
  const ArrayX lags = left.times - right.times;
  ArrayX sum = ArrayX::Zero(lags.size());
  if (lags.size() == 0) return sum;
  for (const Term& term : terms_) {
    const Eigen::ArrayXXd by_lag = LagDerivatives(term.stationary, lags, i + j, branch);
    if (term.polynomial.size() == 1) {
      sum += AlternatingSign(j) * term.polynomial[0] * by_lag.col(i + j);
      continue;
    }
    // Leibniz's rule in each of the two times.
    for (int a = 0; a <= i; ++a) {
      for (int b = 0; b <= j; ++b) {
        sum += Binomial(i, a) * Binomial(j, b) * AlternatingSign(b) * by_lag.col(a + b) *
               PolynomialDerivative(term.polynomial, left.times + origin_, i - a,
                                    right.times + origin_, j - b);
      }
    }
  }
  return sum;
}

void TimeKernel::Fill(const EvaluationPoints& left, const EvaluationPoints& right, Branch branch,
                      Eigen::Ref<Matrix> block) const {
  const Index rows = block.rows();
  const Index step = kChunk / std::max<Index>(rows, 1) + 1;
  EvaluationPoints lefts{left.order};
  EvaluationPoints rights{right.order};
  for (Index first = 0; first < block.cols(); first += step) {
    const Index columns = std::min(step, block.cols() - first);
    lefts.times.resize(rows * columns);
    rights.times.resize(rows * columns);
    for (Index column = 0; column < columns; ++column) {
      lefts.times.segment(column * rows, rows) = left.times;
      rights.times.segment(column * rows, rows) = right.times[first + column];
    }
    const ArrayX entries = Elementwise(lefts, rights, branch);
    block.middleCols(first, columns) = Eigen::Map<const Matrix>(entries.data(), rows, columns);
  }
}

Matrix TimeKernel::Cross(const EvaluationPoints& left, const EvaluationPoints& right,
                         Branch branch) const {
  Matrix cross(left.times.size(), right.times.size());
  Fill(left, right, branch, cross);
  return cross;
}

Matrix TimeKernel::Cross(std::span<const EvaluationPoints> left,
                         const EvaluationPoints& right) const {
  Matrix cross(CountPoints(left), right.times.size());
  Index row = 0;
  for (const EvaluationPoints& group : left) {
    Fill(group, right, Branch::kBySignOfLag, cross.middleRows(row, group.times.size()));
    row += group.times.size();
  }
  return cross;
}

Matrix TimeKernel::Gram(std::span<const EvaluationPoints> points) const {
  constexpr Index kStrip = 32;
  Matrix gram = Matrix::Zero(CountPoints(points), CountPoints(points));
  // `rest` holds the points from the diagonal down. Each pass fills one strip of columns and
  // removes that strip's points.
  std::vector<EvaluationPoints> rest(points.begin(), points.end());
  for (Index done = 0; !rest.empty();) {
    EvaluationPoints& group = rest.front();
    const Index columns = std::min(kStrip, group.times.size());
    gram.block(done, done, gram.rows() - done, columns) =
        Cross(rest, {group.order, group.times.head(columns)});
    done += columns;
    group.times = group.times.tail(group.times.size() - columns).eval();
    if (group.times.size() == 0) rest.erase(rest.begin());
  }
  return gram;
}

Index CountPoints(std::span<const EvaluationPoints> points) {
  Index count = 0;
  for (const EvaluationPoints& group : points) count += group.times.size();
  return count;
}

}  // namespace curvegp
