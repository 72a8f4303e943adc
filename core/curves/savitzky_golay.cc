#include "curvegp/core/curves/savitzky_golay.h"

#include <algorithm>
#include <cmath>

#include "Eigen/LU"

namespace curvegp {
namespace {

// The weights that give the derivative at offset 0. Zero if there are too few points for it.
Vector Taps(const Vector& offsets, int derivative) {
  const Index terms = std::min<Index>(3, offsets.size());
  if (derivative >= terms) return Vector::Zero(offsets.size());
  if (terms == 1) return Vector::Ones(1);

  const double width = offsets.cwiseAbs().maxCoeff();
  Eigen::MatrixX3d powers = Eigen::MatrixX3d::Zero(offsets.size(), 3);
  powers.col(0).setOnes();
  for (Index k = 1; k < terms; ++k) powers.col(k) = powers.col(k - 1).cwiseProduct(offsets) / width;
  Eigen::Matrix3d normal = powers.transpose().lazyProduct(powers);
  if (terms == 2) normal(2, 2) = 1;
  const double factorial = derivative == 2 ? 2 : 1;
  return powers.lazyProduct(normal.inverse().col(derivative)) * factorial /
         std::pow(width, derivative);
}

}  // namespace

SavitzkyGolay::SavitzkyGolay(const Axis& axis, int derivative, Index window)
    : taps_(Matrix::Zero(std::min(window, axis.size()), axis.size())) {
  const Vector& t = axis.coordinates();
  for (const Span& segment : axis.segments()) {
    const Index size = std::min(window, segment.size);
    const Index end = segment.first + segment.size;
    for (Index i = segment.first; i < end; ++i) {
      const Index first = std::clamp(i - size / 2, segment.first, end - size);
      windows_.push_back({first, size});
      taps_.col(i).head(size) = Taps(t.segment(first, size).array() - t[i], derivative);
    }
  }
}

Vector SavitzkyGolay::Apply(const VectorView& values) const {
  Vector filtered(values.size());
  for (Index i = 0; i < values.size(); ++i) {
    const auto [first, size] = windows_[i];
    filtered[i] = taps_.col(i).head(size).dot(values.segment(first, size));
  }
  return filtered;
}

}  // namespace curvegp
