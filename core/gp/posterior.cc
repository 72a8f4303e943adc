#include "curvegp/core/gp/posterior.h"

#include <algorithm>

#include "curvegp/core/gp/gram.h"
#include "curvegp/core/gp/simd.h"

namespace curvegp {

Queries::Queries(Index basis_size, Index count)
    : cross(Matrix::Constant(basis_size, count, kMeanVariance)),
      prior{Vector::Zero(count), Vector::Constant(count, kMeanVariance)} {}

void Queries::Add(const Kernel& kernel, const Points& basis, const Features& features) {
  kernel.AddCross(basis, features.values, cross);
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
    marginals.mean[j] = simd::Dot(weights_.data(), cross.col(j).data(), cross.rows());
    const double* column = whitened.col(j).data();
    marginals.variance[j] =
        std::max(prior_variance[j] - simd::Dot(column, column, whitened.rows()), 0.0);
  }
  return marginals;
}

}  // namespace curvegp
