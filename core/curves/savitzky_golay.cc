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

// The neighbours through which each point's quadratic goes.
std::vector<Span> Windows(const Axis& axis, Index window) {
  std::vector<Span> windows;
  for (const Span& segment : axis.segments()) {
    const Index size = std::min(window, segment.size);
    const Index end = segment.first + segment.size;
    for (Index i = segment.first; i < end; ++i) {
      windows.push_back({std::clamp(i - size / 2, segment.first, end - size), size});
    }
  }
  return windows;
}

}  // namespace

SavitzkyGolay::SavitzkyGolay(const Axis& axis, int derivative, Index window) {
  const Vector& t = axis.coordinates();
  const std::vector<Span> windows = Windows(axis, window);
  for (Index top = 0; top < axis.size(); top += kRows) {
    const Index end = std::min(top + kRows, axis.size());
    Block& block = blocks_.emplace_back(Block{windows[top].first, {}});
    block.taps.setZero(kRows, windows[end - 1].first + windows[end - 1].size - block.first_input);
    for (Index i = top; i < end; ++i) {
      const auto [first, size] = windows[i];
      block.taps.row(i - top).segment(first - block.first_input, size) =
          Taps(t.segment(first, size).array() - t[i], derivative);
    }
  }
}

Vector SavitzkyGolay::Apply(const VectorView& values) const {
  Vector filtered(kRows * std::ssize(blocks_));
  for (Index b = 0; b < std::ssize(blocks_); ++b) {
    const auto& [first_input, taps] = blocks_[b];
    Eigen::Vector<double, kRows> sums = Eigen::Vector<double, kRows>::Zero();
    for (Index k = 0; k < taps.cols(); ++k) sums += taps.col(k) * values[first_input + k];
    filtered.segment<kRows>(b * kRows) = sums;
  }
  filtered.conservativeResize(values.size());
  return filtered;
}

}  // namespace curvegp
