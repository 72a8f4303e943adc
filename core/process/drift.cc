#include "curvegp/core/process/drift.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "Eigen/QR"
#include "curvegp/core/process/lag_derivatives.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// The first column that the earlier ones span, or the number of columns.
Index FirstDependentColumn(Matrix basis) {
  // Derivatives have units of their own, which must not decide the rank.
  for (auto row : basis.rowwise()) row.normalize();
  const Matrix r = Eigen::HouseholderQR<Matrix>(basis).matrixQR();
  for (Index j = 0; j < basis.cols(); ++j) {
    if (j >= basis.rows() || !(std::abs(r(j, j)) > 1e-10 * basis.col(j).norm())) return j;
  }
  return basis.cols();
}

}  // namespace

DriftBasis::DriftBasis(std::optional<int> degree, std::span<const EvaluationPoints> points) {
  if (!degree) return;
  size_ = *degree + 1;
  double first = HUGE_VAL;
  double last = -HUGE_VAL;
  for (const EvaluationPoints& group : points) {
    first = std::min(first, group.times.minCoeff());
    last = std::max(last, group.times.maxCoeff());
  }
  centre_ = (first + last) / 2;
  if (last > first) radius_ = (last - first) / 2;
}

Matrix DriftBasis::IndependentColumns(std::optional<int> degree,
                                      std::span<const EvaluationPoints> points) {
  const Matrix basis = DriftBasis(degree, points).At(points);
  std::vector<Index> kept;
  for (Index power = 0; power < basis.cols(); ++power) {
    kept.push_back(power);
    if (FirstDependentColumn(basis(Eigen::indexing::all, kept)) < std::ssize(kept)) kept.pop_back();
  }
  return basis(Eigen::indexing::all, kept);
}

absl::StatusOr<DriftBasis> DriftBasis::Create(std::optional<int> degree,
                                              std::span<const EvaluationPoints> points) {
  DriftBasis drift(degree, points);
  if (!degree) return drift;
  if (points.empty()) return InvalidArgument("a drift needs observations to determine it");
  const Index power = FirstDependentColumn(drift.At(points));
  if (power == drift.size_) return drift;
  return InvalidArgument(
      "the observations cannot determine a drift of degree {}: its {} is left free. {}", *degree,
      power == 0 ? "constant" : fmt::format("term in t^{}", power),
      power == 0 ? "Add an observed value, or leave the drift out."
                 : "Lower the degree, or add observations at other times.");
}

Matrix DriftBasis::At(std::span<const EvaluationPoints> points) const {
  Matrix basis = Matrix::Zero(CountPoints(points), size_);
  Index row = 0;
  for (const auto& [order, times] : points) {
    ArrayX power = ArrayX::Constant(times.size(), std::pow(radius_, -order));
    for (int p = order; p < size_; ++p) {
      basis.col(p).segment(row, times.size()) = FallingFactorial(p, order) * power;
      power *= (times - centre_) / radius_;
    }
    row += times.size();
  }
  return basis;
}

absl::StatusOr<DriftFit> DriftFit::Solve(Matrix covariance, const Matrix& basis,
                                         const Vector& values) {
  CURVEGP_ASSIGN_OR_RETURN(Cholesky cholesky, Cholesky::Factor(std::move(covariance)));
  DriftFit fit{.cholesky = std::move(cholesky), .q = Matrix(values.size(), 0), .residuals = values};
  if (basis.cols() > 0) {
    const Eigen::HouseholderQR<Matrix> qr(fit.cholesky.Whiten(basis));
    fit.q = qr.householderQ() * Matrix::Identity(basis.rows(), basis.cols());
    fit.r = qr.matrixQR().topRows(basis.cols()).triangularView<Eigen::Upper>();
    fit.coefficients =
        fit.r.triangularView<Eigen::Upper>().solve(fit.q.transpose() * fit.cholesky.Whiten(values));
    fit.residuals -= basis * fit.coefficients;
  }
  fit.weights = fit.cholesky.Solve(fit.residuals);
  return fit;
}

}  // namespace curvegp
