// A polynomial mean with unknown coefficients, and its estimation by generalised least squares.
#pragma once

#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "curvegp/core/gp/cholesky.h"
#include "curvegp/core/process/time_kernel.h"

namespace curvegp {

// The powers of a time that runs from -1 to 1 over the observations.
class DriftBasis {
 public:
  // No degree gives an empty basis. InvalidArgument if observations at `sites` cannot determine
  // every coefficient.
  static absl::StatusOr<DriftBasis> Create(std::optional<int> degree, std::span<const Sites> sites);

  // A row for each site and a column for each power.
  Matrix At(std::span<const Sites> sites) const;

 private:
  int size_ = 0;
  double centre_ = 0;
  double radius_ = 1;
};

// Values y = U b + e, where e has the covariance K = L L^T and b has a flat prior.
struct DriftFit {
  static absl::StatusOr<DriftFit> Solve(Matrix covariance, const Matrix& basis,
                                        const Vector& values);

  Cholesky cholesky;
  // L^-1 U = Q R.
  Matrix q = {};
  Matrix r = {};
  // The estimate of b.
  Vector coefficients = {};
  // y - U b, and K^-1 times that.
  Vector residuals = {};
  Vector weights = {};
};

}  // namespace curvegp
