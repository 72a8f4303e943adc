#include "curvegp/core/coupled/derivative_components.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/coupled/kriged_derivative.h"
#include "curvegp/core/curves/axis.h"
#include "curvegp/core/status.h"
#include "curvegp/core/symmetric_eigen.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

constexpr size_t kFewestPoints = 8;
// A function whose neighbouring values correlate less is mostly noise, or too fast for its grid.
constexpr double kLeastCorrelation = 0.5;
// An eigenvalue below this fraction of the largest is rounding error.
constexpr double kNegligible = 1e-12;

bool IsResolved(const VectorView& function) {
  const Index steps = function.size() - 1;
  return (function.tail(steps) - function.head(steps)).squaredNorm() <
         2 * (1 - kLeastCorrelation) * function.squaredNorm();
}

// One curve's mean and functions, differentiated.
struct CurveDerivatives {
  Vector mean;
  // Each function is multiplied by the standard deviation of its scores.
  Matrix functions;
  // The weights of the trapezoid rule on the curve's grid.
  Vector weights;

  double Variance() const { return weights.dot(functions.rowwise().squaredNorm()); }
};

absl::StatusOr<CurveDerivatives> Differentiate(const Components::Curve& curve,
                                               const Vector& stddevs, int order,
                                               const Cancelled& cancelled) {
  if (curve.grid.size() < kFewestPoints) {
    return InvalidArgument("a derivative needs at least {} positions", kFewestPoints);
  }
  CURVEGP_ASSIGN_OR_RETURN(
      const Axis axis,
      Axis::Create({.listed = curve.grid, .used = curve.grid, .logarithmic = curve.logarithmic}));
  const Index count = stddevs.size();
  std::vector<absl::StatusOr<Vector>> kriged(count + 1, Vector(Vector::Zero(axis.size())));
  tbb::parallel_for(Index{0}, count + 1, [&](Index j) {
    if (j < count && !IsResolved(curve.functions.col(j))) return;
    const Vector values = j < count ? curve.functions.col(j) : curve.mean;
    kriged[j] = KrigeDerivative(axis.coordinates(), values, order, cancelled);
  });
  // The axis's coordinates run from 0 to 1.
  const double first = curve.grid.positions().front();
  const double last = curve.grid.positions().back();
  const double unit = std::pow(curve.logarithmic ? std::log(last / first) : last - first, -order);
  Matrix columns(axis.size(), count + 1);
  for (Index j = 0; j <= count; ++j) {
    CURVEGP_ASSIGN_OR_RETURN(columns.col(j), std::move(kriged[j]));
  }
  CurveDerivatives derivatives{unit * columns.col(count),
                               unit * columns.leftCols(count) * stddevs.asDiagonal(),
                               axis.weights()};
  if (!derivatives.mean.allFinite() || !std::isfinite(derivatives.Variance())) {
    return InvalidArgument("the derivative overflows. Rescale the positions or the values.");
  }
  return derivatives;
}

// The inner products of the differentiated functions. As for ordinary components, each curve counts
// in inverse proportion to its variance, and the whole has their mean variance.
Matrix InnerProducts(const std::vector<CurveDerivatives>& curves) {
  const Index count = curves.front().functions.cols();
  Matrix products = Matrix::Zero(count, count);
  double variance = 0;
  for (const CurveDerivatives& curve : curves) {
    if (curve.Variance() == 0) continue;
    variance += curve.Variance() / static_cast<double>(curves.size());
    products += curve.functions.transpose() * (curve.weights / curve.Variance()).asDiagonal() *
                curve.functions;
  }
  return variance * products;
}

// Chooses the sign of each column of `rotation` so that its function's value of largest magnitude
// is positive.
void NormalizeSigns(const Matrix& functions, Matrix& rotation) {
  for (auto column : rotation.colwise()) {
    const Vector function = functions * column;
    if (function.maxCoeff() < -function.minCoeff()) column = -column;
  }
}

}  // namespace

absl::StatusOr<Components> DifferentiateComponents(const Components& ordinary, int order,
                                                   Index count, const Cancelled& cancelled) {
  if (order < 1 || order > kMaxComponentDerivative) {
    return InvalidArgument("the derivative's order is {}, but must be from 1 to {}", order,
                           kMaxComponentDerivative);
  }
  if (count < 0) return InvalidArgument("the number of components is {}, which is negative", count);
  const Vector stddevs = ordinary.eigenvalues.cwiseSqrt();
  std::vector<CurveDerivatives> derivatives;
  for (const Components::Curve& curve : ordinary.curves) {
    absl::StatusOr<CurveDerivatives> found = Differentiate(curve, stddevs, order, cancelled);
    CURVEGP_RETURN_IF_ERROR(Within(CurveLabel(curve.name), found.status()));
    derivatives.push_back(*std::move(found));
  }
  const Matrix products = InnerProducts(derivatives);
  if (!(products.trace() > 0)) {
    return InvalidArgument("the curves do not differ in any smooth way that a derivative shows");
  }
  const Eigenpairs pairs = LeadingEigenpairs(products, products.rows(), kNegligible);
  count = CountComponents(pairs.values, count);
  Matrix rotation = pairs.vectors.leftCols(count);
  NormalizeSigns(derivatives.front().functions, rotation);

  Components result = ordinary;
  result.eigenvalues = pairs.values.head(count);
  result.shares = result.eigenvalues / pairs.values.sum();
  const Vector roots = result.eigenvalues.cwiseSqrt();
  result.scores = roots.asDiagonal() * rotation.transpose() * stddevs.cwiseInverse().asDiagonal() *
                  ordinary.scores;
  for (size_t c = 0; c < derivatives.size(); ++c) {
    const Matrix kept = derivatives[c].functions * rotation;
    const Matrix left = derivatives[c].functions - kept * rotation.transpose();
    result.curves[c].mean = derivatives[c].mean;
    result.curves[c].functions = kept * roots.cwiseInverse().asDiagonal();
    result.curves[c].noise_variance = derivatives[c].weights.dot(left.rowwise().squaredNorm());
  }
  return result;
}

}  // namespace curvegp
