#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/matrix.h"

namespace curvegp {

// A = L L^T, by LAPACK. Never adds jitter: callers bound their noise from below instead.
class Cholesky {
 public:
  // Reads the lower triangle. InvalidArgument if it is not finite and positive definite.
  static absl::StatusOr<Cholesky> Factor(Matrix symmetric);

  // Pivoted Cholesky, for a positive semi-definite matrix. It takes rows in order of their
  // remaining conditional variance, and stops when no other row has more than `variance` left.
  struct Pivoted;
  static absl::StatusOr<Pivoted> FactorSpanning(Matrix symmetric, double variance);

  Index size() const { return factor_.rows(); }
  double LogDeterminant() const;
  // The variance of each variable, given those before it.
  Vector Pivots() const { return factor_.diagonal().cwiseAbs2(); }

  // A^-1 B.
  Matrix Solve(Matrix right) const;
  // L^-1 B.
  Matrix Whiten(Matrix right) const;

  Matrix Lower() const;
  // L^-1.
  Matrix InverseLower() const;
  // A^-1 with both triangles filled, in the factor's own storage.
  Matrix Inverse() &&;

 private:
  explicit Cholesky(Matrix factor) : factor_(std::move(factor)) {}

  // Only the lower triangle has meaning.
  Matrix factor_;
};

struct Cholesky::Pivoted {
  std::vector<Index> rows;
  Cholesky cholesky;
};

// The negative log density of a Gaussian vector, from its squared Mahalanobis distance and the log
// determinant of its covariance.
double NegativeLogDensity(Index size, double squared_distance, double log_determinant);

// Copies the lower triangle over the upper.
void Symmetrize(Matrix& square);

}  // namespace curvegp
