#include "curvegp/core/curves/basis.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "curvegp/core/symmetric_eigen.h"

namespace curvegp {
namespace {

// An eigenvalue of a Gram matrix below this share of the largest is mostly rounding.
constexpr double kRankCutoff = 1e-13;

// Gram-Schmidt, in order. A function that the earlier ones nearly span on this grid is left out.
Matrix Orthonormalize(Matrix functions, const Vector& weights) {
  constexpr double kIndependence = 1e-4;
  Index kept = 0;
  for (Index k = 0; k < functions.cols(); ++k) {
    Vector function = functions.col(k);
    const double before = weights.dot(function.cwiseAbs2());
    const auto earlier = functions.leftCols(kept);
    if (kept > 0) function -= earlier * (earlier.transpose() * weights.cwiseProduct(function));
    const double after = weights.dot(function.cwiseAbs2());
    if (after > kIndependence * before) functions.col(kept++) = function / std::sqrt(after);
  }
  return functions.leftCols(kept);
}

// The cardinal cubic B-spline, which is not zero between -2 and 2.
double CubicBSpline(double x) {
  const auto cubed = [](double value) { return std::pow(std::max(0.0, value), 3); };
  return (cubed(2 - std::abs(x)) - 4 * cubed(1 - std::abs(x))) / 6;
}

}  // namespace

Matrix CosineBasis(const Axis& axis, Index count) {
  const auto cosine = [&](Index i, Index k) {
    return std::cos(std::numbers::pi * static_cast<double>(k) * axis.coordinates()[i]);
  };
  return Orthonormalize(Matrix::NullaryExpr(axis.size(), std::min(count, axis.size()), cosine),
                        axis.weights());
}

Matrix BSplineBasis(const Axis& axis, Index count) {
  count = std::max<Index>(4, std::min(count, axis.size()));
  const auto spline = [&](Index i, Index k) {
    return CubicBSpline(axis.coordinates()[i] * static_cast<double>(count - 3) -
                        static_cast<double>(k - 1));
  };
  return Orthonormalize(Matrix::NullaryExpr(axis.size(), count, spline), axis.weights());
}

Matrix PrincipalComponents(const MatrixView& centered, const VectorView& weights, Index limit) {
  const Vector roots = weights.cwiseSqrt();
  const Matrix weighted = roots.asDiagonal() * centered;
  // Decompose the smaller of the two Gram matrices.
  Matrix directions;
  if (weighted.rows() <= weighted.cols()) {
    directions = LeadingEigenpairs(GramOfColumns(weighted.transpose()), limit, kRankCutoff).vectors;
  } else {
    const Eigenpairs pairs = LeadingEigenpairs(GramOfColumns(weighted), limit, kRankCutoff);
    directions = weighted * pairs.vectors * pairs.values.cwiseSqrt().cwiseInverse().asDiagonal();
  }
  return roots.cwiseInverse().asDiagonal() * directions;
}

}  // namespace curvegp
