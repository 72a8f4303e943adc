#include "curvegp/core/gp/cholesky.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "curvegp/core/status.h"
#include "lapack.h"

namespace curvegp {
namespace {

// LAPACK insists on a leading dimension of at least 1, even for an empty matrix.
int Stride(const Matrix& matrix) { return std::max(1, static_cast<int>(matrix.rows())); }

absl::Status NotDefinite() {
  return InvalidArgument("the covariance matrix is not positive definite");
}

// Inverts a lower triangle in place, recursively by halves, because OpenBLAS inverts blocks of up
// to a few hundred rows only at the speed of vector sums. The upper triangle is not touched.
void InvertLower(Eigen::Ref<Matrix> lower) {
  constexpr int kLargestWhole = 24;
  const int size = static_cast<int>(lower.rows());
  const int stride = std::max(1, static_cast<int>(lower.outerStride()));
  if (size <= kLargestWhole) {
    int singular = 0;
    LAPACK_dtrtri("L", "N", &size, lower.data(), &stride, &singular);
    return;
  }
  const int half = size / 2;
  const int rest = size - half;
  InvertLower(lower.topLeftCorner(half, half));
  InvertLower(lower.bottomRightCorner(rest, rest));
  const double one = 1;
  const double minus_one = -1;
  dtrmm_("R", "L", "N", "N", &rest, &half, &one, lower.data(), &stride, &lower(half, 0), &stride);
  dtrmm_("L", "L", "N", "N", &rest, &half, &minus_one, &lower(half, half), &stride, &lower(half, 0),
         &stride);
}

}  // namespace

absl::StatusOr<Cholesky> Cholesky::Factor(Matrix symmetric) {
  const int size = static_cast<int>(symmetric.rows());
  const int stride = Stride(symmetric);
  int failure = 0;
  LAPACK_dpotrf("L", &size, symmetric.data(), &stride, &failure);
  // A NaN anywhere in a row reaches that row's diagonal entry.
  if (failure != 0 || !symmetric.diagonal().allFinite()) return NotDefinite();
  return Cholesky(std::move(symmetric));
}

absl::StatusOr<Cholesky::Pivoted> Cholesky::FactorSpanning(Matrix symmetric, double variance) {
  const int size = static_cast<int>(symmetric.rows());
  const int stride = Stride(symmetric);
  if (!symmetric.diagonal().allFinite()) return NotDefinite();
  std::vector<int> pivots(size);
  Vector work(2 * symmetric.rows());
  int rank = 0;
  int deficient = 0;
  LAPACK_dpstrf("L", &size, symmetric.data(), &stride, pivots.data(), &rank, &variance, work.data(),
                &deficient);
  if (rank == 0) return NotDefinite();
  std::vector<Index> rows(rank);
  for (int k = 0; k < rank; ++k) rows[k] = pivots[k] - 1;
  return Pivoted{std::move(rows), Cholesky(symmetric.topLeftCorner(rank, rank))};
}

double Cholesky::LogDeterminant() const { return 2 * factor_.diagonal().array().log().sum(); }

Matrix Cholesky::Solve(Matrix right) const {
  right = Whiten(std::move(right));
  if (right.size() > 0) factor_.triangularView<Eigen::Lower>().transpose().solveInPlace(right);
  return right;
}

Matrix Cholesky::Whiten(Matrix right) const {
  if (right.size() > 0) factor_.triangularView<Eigen::Lower>().solveInPlace(right);
  return right;
}

Matrix Cholesky::Lower() const { return factor_.triangularView<Eigen::Lower>(); }

Matrix Cholesky::InverseLower() const {
  Matrix inverse = Lower();
  InvertLower(inverse);
  return inverse;
}

Matrix Cholesky::Inverse() && {
  const int size = static_cast<int>(factor_.rows());
  const int stride = Stride(factor_);
  int singular = 0;
  InvertLower(factor_);
  LAPACK_dlauum("L", &size, factor_.data(), &stride, &singular);
  Symmetrize(factor_);
  return std::move(factor_);
}

double NegativeLogDensity(Index size, double squared_distance, double log_determinant) {
  const double constant = static_cast<double>(size) * std::log(2 * std::numbers::pi);
  return (squared_distance + log_determinant + constant) / 2;
}

void Symmetrize(Matrix& square) {
  // In tiles, so that the strided side of the transpose stays in cache.
  constexpr Index kTile = 32;
  const Index size = square.rows();
  for (Index left = 0; left < size; left += kTile) {
    for (Index top = 0; top <= left; top += kTile) {
      for (Index j = left; j < std::min(left + kTile, size); ++j) {
        for (Index i = top; i < std::min(top + kTile, j); ++i) square(i, j) = square(j, i);
      }
    }
  }
}

}  // namespace curvegp
