#pragma once

#include "curvegp/core/gp/features.h"
#include "curvegp/core/gp/kernel.h"
#include "curvegp/core/gp/packed_matrix.h"

namespace curvegp {

struct Marginals {
  Vector mean;
  Vector variance;
};

// The prior moments of some query samples, and their covariances with the solver's basis. They
// start with the constant mean alone, and Add includes one kernel term at a time.
struct Queries {
  Queries(Index basis_size, Index count);

  void Add(const Kernel& kernel, const Points& basis, const Features& features);

  // Each sample's covariances with the basis, as a column.
  Matrix cross;
  Marginals prior;
};

// A Gaussian-process posterior, from either solver. With k a query's covariances with the solver's
// basis, its mean moves by weights . k and its variance falls by |whitener k|^2.
// Immutable, so any number of threads may predict at once.
class Posterior {
 public:
  // `whitener` is lower triangular.
  Posterior(Vector weights, const MatrixView& whitener)
      : weights_(std::move(weights)), whitener_(whitener) {}

  // The variance excludes observation noise.
  Marginals Predict(const Queries& queries) const;
  // The same for quantities of prior mean zero, such as one term's part.
  Marginals Predict(const Matrix& cross, const Vector& prior_variance) const;

  const Vector& weights() const { return weights_; }
  const PackedMatrix& whitener() const { return whitener_; }

 private:
  Vector weights_;
  PackedMatrix whitener_;
};

}  // namespace curvegp
