#include "curvegp/core/models/features/integral_map.h"

#include <algorithm>
#include <vector>

#include "curvegp/core/models/features/chebyshev.h"

namespace curvegp {
namespace {

std::vector<Index> OutsideUnitRange(const Vector& x) {
  std::vector<Index> outside;
  for (Index i = 0; i < x.size(); ++i) {
    if (std::abs(x[i]) > 1) outside.push_back(i);
  }
  return outside;
}

}  // namespace

IntegralMap::IntegralMap(Definition definition)
    : definition_(std::move(definition)),
      nodes_(ChebyshevNodes(definition_.value_root.rows()).transpose()),
      coefficients_(ChebyshevTransform(nodes_.size()) * definition_.value_root) {}

Features IntegralMap::Apply(const Layout& layout, const Matrix& inputs) const {
  const Matrix weighted =
      layout.axes()[definition_.curve].weights().asDiagonal() * definition_.position_features;
  const PackedMatrix integrate(weighted.transpose());
  Features features{.values = Matrix(size(), inputs.cols()), .unexplained = Vector(inputs.cols())};
  for (Index j = 0; j < inputs.cols(); ++j) {
    const Vector x = ToUnitRange(Rows(inputs, layout.curve_rows(definition_.curve)).col(j));
    const Matrix value_features = ValueFeatures(x);
    integrate.MultiplyInto(value_features, Matrix::Map(features.values.col(j).data(),
                                                       integrate.rows(), value_features.cols()));
    features.unexplained[j] = Unexplained(x, value_features, weighted);
  }
  return features;
}

Matrix IntegralMap::SurfaceFeatures(const Vector& values, Index point) const {
  const Matrix value_features = ValueFeatures(ToUnitRange(values));
  const Vector position = definition_.position_features.row(point);
  Matrix features(size(), values.size());
  for (Index j = 0; j < values.size(); ++j) {
    features.col(j).reshaped(position.size(), value_features.cols()) =
        position.lazyProduct(value_features.row(j));
  }
  return features;
}

Vector IntegralMap::ToUnitRange(const VectorView& values) const {
  return (values.array() - definition_.center) / definition_.half_range;
}

Matrix IntegralMap::ValueFeatures(const Vector& x) const {
  Matrix features = ChebyshevPolynomials(x.cwiseMax(-1).cwiseMin(1), nodes_.size()) * coefficients_;
  const std::vector<Index> outside = OutsideUnitRange(x);
  if (outside.empty()) return features;
  // A polynomial explodes out there. The Nystrom extension keeps every covariance with the inside.
  const Matrix& root = definition_.value_root;
  const Matrix cross = definition_.value_kernel.Cross(nodes_, x(outside).transpose());
  const Vector eigenvalues = root.colwise().squaredNorm();
  features(outside, Eigen::indexing::all) =
      Matrix(cross.transpose() * root) * eigenvalues.cwiseInverse().asDiagonal();
  return features;
}

// The direct double integral of what e misses, which is zero unless both values are outside.
double IntegralMap::Unexplained(const Vector& x, const Matrix& value_features,
                                const Matrix& weighted) const {
  const std::vector<Index> outside = OutsideUnitRange(x);
  if (outside.empty()) return 0;
  const Points values(x(outside).transpose());
  const Matrix explained = value_features(outside, Eigen::indexing::all);
  const Matrix positions = weighted(outside, Eigen::indexing::all);

  constexpr Index kColumns = 64;
  double sum = 0;
  for (Index first = 0; first < values.size(); first += kColumns) {
    const Index count = std::min(kColumns, values.size() - first);
    Matrix missed =
        definition_.value_kernel.Cross(values, values.coordinates().middleCols(first, count));
    missed.noalias() -= explained * explained.middleRows(first, count).transpose();
    sum += Matrix(missed * positions.middleRows(first, count)).cwiseProduct(positions).sum();
  }
  return std::max(sum, 0.0);
}

}  // namespace curvegp
