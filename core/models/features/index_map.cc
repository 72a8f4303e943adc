#include "curvegp/core/models/features/index_map.h"

namespace curvegp {

Marginals Link::At(const Matrix& points) const {
  Queries queries(indices.size(), points.cols());
  queries.Add(kernel, indices, {points});
  return posterior.Predict(queries);
}

Features IndexMap::Apply(const Layout&, const Matrix& inputs) const {
  Features features = Linearize(link, scores, coefficients, scores.Project(inputs));
  features.values.array().colwise() *= prior_scales.array();
  return features;
}

Matrix Indices(const Projection& scores, const Vector& coefficients, const Matrix& values) {
  return Matrix::NullaryExpr(std::ssize(scores.blocks), values.cols(), [&](Index c, Index j) {
    const Span block = scores.Outputs(c);
    return Rows(coefficients, block).dot(Rows(values, block).col(j));
  });
}

Features Linearize(const Link& link, const Projection& scores, const Vector& coefficients,
                   Matrix values) {
  // The link's slope is a central difference over this step, for indices of about unit size. A wide
  // step also serves kernels whose sample paths have no derivative.
  constexpr double kStep = 0.05;
  const Matrix indices = Indices(scores, coefficients, values);
  Marginals at = link.At(indices);
  for (Index c = 0; c < indices.rows(); ++c) {
    const Vector step = kStep * Vector::Unit(indices.rows(), c);
    const Matrix rise = link.kernel.Cross(link.indices, indices.colwise() + step) -
                        link.kernel.Cross(link.indices, indices.colwise() - step);
    for (Index j = 0; j < indices.cols(); ++j) {
      const double slope = link.posterior.weights().dot(rise.col(j)) / (2 * kStep);
      Rows(values, scores.Outputs(c)).col(j) *= slope;
      at.mean[j] -= slope * indices(c, j);
    }
  }
  return {std::move(values), std::move(at.mean), std::move(at.variance)};
}

}  // namespace curvegp
