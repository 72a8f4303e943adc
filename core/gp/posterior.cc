#include "curvegp/core/gp/posterior.h"

#include <algorithm>

#include "curvegp/core/gp/gram.h"

namespace curvegp {

Queries::Queries(Index basis_size, Index count)
    : cross(Matrix::Constant(basis_size, count, kMeanVariance)),
      prior{Vector::Zero(count), Vector::Constant(count, kMeanVariance)} {}

void Queries::Add(const Kernel& kernel, const Points& basis, const Features& features) {
  cross += kernel.Cross(basis, features.values);
  prior.variance += kernel.Diagonal(features.values);
  if (features.mean.size() > 0) prior.mean += features.mean;
  if (features.unexplained.size() > 0) prior.variance += features.unexplained;
}

Marginals Posterior::Predict(const Queries& queries) const {
  Marginals marginals = Predict(queries.cross, queries.prior.variance);
  marginals.mean += queries.prior.mean;
  return marginals;
}

Marginals Posterior::Predict(const Matrix& cross, const Vector& prior_variance) const {
  const Matrix whitened = whitener_ * cross;
  Marginals marginals{Vector(cross.cols()), Vector(cross.cols())};
  for (Index j = 0; j < cross.cols(); ++j) {
    marginals.mean[j] = weights_.dot(cross.col(j));
    marginals.variance[j] = std::max(prior_variance[j] - whitened.col(j).squaredNorm(), 0.0);
  }
  return marginals;
}

}  // namespace curvegp
