// A polynomial mean with unknown coefficients, and its estimation by generalised least squares.
#pragma once

#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "curvegp/core/gp/cholesky.h"
#include "curvegp/core/process/time_kernel.h"

namespace curvegp {

// The monomials 1, x, x^2, ..., where x is the time, rescaled to run from -1 to 1 over the
// observations.
class DriftBasis {
 public:
  // Without a degree the basis is empty. InvalidArgument if observations at `points` cannot
  // determine every coefficient.
  static absl::StatusOr<DriftBasis> Create(std::optional<int> degree,
                                           std::span<const EvaluationPoints> points);

  // The basis at `points`, less the powers that they cannot tell from lower ones or from zero.
  static Matrix IndependentColumns(std::optional<int> degree,
                                   std::span<const EvaluationPoints> points);

  // Returns a row for each point and a column for each power.
  Matrix At(std::span<const EvaluationPoints> points) const;

 private:
  DriftBasis(std::optional<int> degree, std::span<const EvaluationPoints> points);

  int size_ = 0;
  double centre_ = 0;
  double radius_ = 1;
};

// The generalised least-squares fit of values y = U b + e, where e has the covariance K = L L^T and
// b has a flat prior.
struct DriftFit {
  static absl::StatusOr<DriftFit> Solve(Matrix covariance, const Matrix& basis,
                                        const Vector& values);

  Cholesky cholesky;
  // The QR factors of the whitened basis: L^-1 U = Q R.
  Matrix q = {};
  Matrix r = {};
  // The estimate of b.
  Vector coefficients = {};
  // The residuals are y - U b, and the weights are K^-1 times the residuals.
  Vector residuals = {};
  Vector weights = {};
};

}  // namespace curvegp
