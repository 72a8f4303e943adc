#include "curvegp/core/gp/gram.h"

#include <algorithm>

namespace curvegp {
namespace {

// Small enough that malloc serves a tile's arrays without a system call.
constexpr Index kTile = 72;

}  // namespace

Gram::Gram(Kernel kernel, const MatrixView& features)
    : kernel_(std::move(kernel)), size_(features.cols()) {
  for (Index first = 0; first < features.cols(); first += kTile) {
    tiles_.emplace_back(features.middleCols(first, std::min(kTile, features.cols() - first)));
  }
}

void Gram::AddTo(Matrix& covariance) const {
  for (Index j = 0; j < std::ssize(tiles_); ++j) {
    for (Index i = j; i < std::ssize(tiles_); ++i) {
      covariance.block(i * kTile, j * kTile, tiles_[i].size(), tiles_[j].size()) +=
          kernel_.Cross(tiles_[i], tiles_[j].coordinates());
    }
  }
}

Matrix Gram::Pullback(const Matrix& weights, bool moving, Eigen::Ref<Vector> by_parameters) const {
  const Index dimension = moving ? tiles_.front().dimension() : 0;
  Matrix by_features = Matrix::Zero(dimension, weights.cols());
  KernelGradient gradient{Vector::Zero(by_parameters.size())};
  for (Index j = 0; j < std::ssize(tiles_); ++j) {
    for (Index i = j; i < std::ssize(tiles_); ++i) {
      const Index rows = tiles_[i].size();
      const Index cols = tiles_[j].size();
      const double mirrored = i == j ? 1 : 2;
      gradient.a.setZero(dimension, rows);
      gradient.b.setZero(dimension, cols);
      kernel_.Pullback(tiles_[i], tiles_[j].coordinates(),
                       mirrored * weights.block(i * kTile, j * kTile, rows, cols), gradient);
      if (!moving) continue;
      by_features.middleCols(i * kTile, rows) += gradient.a;
      by_features.middleCols(j * kTile, cols) += gradient.b;
    }
  }
  by_parameters = gradient.parameters;
  return by_features;
}

Matrix PriorCovariance(const std::vector<Gram>& terms) {
  Matrix covariance = Matrix::Constant(terms.front().size(), terms.front().size(), kMeanVariance);
  for (const Gram& term : terms) term.AddTo(covariance);
  return covariance;
}

Matrix PriorCovariance(const std::vector<Kernel>& kernels, const std::vector<Features>& features) {
  std::vector<Gram> terms;
  for (size_t t = 0; t < kernels.size(); ++t) terms.emplace_back(kernels[t], features[t].values);
  return PriorCovariance(terms);
}

}  // namespace curvegp
