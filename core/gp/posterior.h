#pragma once

#include "absl/status/statusor.h"
#include "curvegp/core/gp/cholesky.h"
#include "curvegp/core/gp/noise.h"
#include "curvegp/core/gp/packed_matrix.h"

namespace curvegp {

struct Marginals {
  Vector mean;
  Vector variance;
};

// Exact Gaussian-process posterior: O(n^3) to condition, O(n^2) per variance.
// Immutable, so any number of threads may predict at once.
class Posterior {
 public:
  // `weights` is K^-1 y and `whitener` is L^-1, for K = L L^T.
  Posterior(Vector weights, const MatrixView& whitener)
      : weights_(std::move(weights)), whitener_(whitener) {}

  // `cross` has one column per query. The variance excludes observation noise.
  Marginals Predict(const Matrix& cross, const Vector& prior_variance) const;

  const Vector& weights() const { return weights_; }
  const PackedMatrix& whitener() const { return whitener_; }

 private:
  Vector weights_;
  PackedMatrix whitener_;
};

struct Conditioned {
  Posterior posterior;
  double negative_log_likelihood;
  // Each target as predicted from the other groups alone. The variance includes noise.
  Marginals held_out;
};

// `covariance` includes noise, and its lower triangle is read. InvalidArgument if it is not
// positive definite.
absl::StatusOr<Conditioned> Condition(Matrix covariance, const Vector& targets,
                                      const Groups& groups);

// `weights` is K^-1 `targets`.
double NegativeLogLikelihood(const Cholesky& cholesky, const Vector& targets,
                             const Vector& weights);

}  // namespace curvegp
