#include "curvegp/core/curves/savitzky_golay.h"

#include <algorithm>
#include <cmath>

#include "Eigen/LU"

namespace curvegp {
namespace {

// The coefficients of 1, t and t^2 in the taps that give the derivative at `at`. They are zero if
// the window has too few points for that derivative.
Eigen::Vector3d TapCoefficients(const VectorView& t, double at, int derivative) {
  const Index terms = std::min<Index>(3, t.size());
  if (derivative >= terms) return Eigen::Vector3d::Zero();
  if (terms == 1) return Eigen::Vector3d::UnitX();

  // The fit is in u = (t - at) / width, where its normal equations are well conditioned.
  const double width = std::max(at - t[0], t[t.size() - 1] - at);
  const Eigen::ArrayXd u = (t.array() - at) / width;
  const double sums[] = {static_cast<double>(u.size()), u.sum(), u.square().sum(), u.cube().sum(),
                         u.square().square().sum()};
  Eigen::Matrix3d normal = Eigen::Matrix3d::Identity();
  for (Index i = 0; i < terms; ++i) {
    for (Index j = 0; j < terms; ++j) normal(i, j) = sums[i + j];
  }
  const double factorial = derivative == 2 ? 2 : 1;
  const Eigen::Vector3d c =
      normal.inverse().col(derivative) * factorial / std::pow(width, derivative);
  const double shift = at / width;
  return {c[0] - shift * (c[1] - shift * c[2]), (c[1] - 2 * shift * c[2]) / width,
          c[2] / (width * width)};
}

}  // namespace

SavitzkyGolay::SavitzkyGolay(const Axis& axis, int derivative, Index window) {
  const Vector& coordinates = axis.coordinates();
  for (const Span& segment : axis.segments()) {
    const Index size = std::min(window, segment.size);
    const Index end = segment.first + segment.size;
    const auto window_start = [&](Index i) {
      return std::clamp(i - size / 2, segment.first, end - size);
    };
    for (Index top = segment.first; top < end; top += 2 * size) {
      const Index bottom = std::min(top + 2 * size, end);
      const Index first = window_start(top);
      const Index inputs = window_start(bottom - 1) + size - first;
      most_inputs_ = std::max(most_inputs_, inputs);
      Block& block = blocks_.emplace_back(Block{
          first, coordinates.segment(first, inputs).array() - coordinates[first + inputs / 2]});
      for (Index i = top; i < bottom; ++i) {
        const Index start = window_start(i) - first;
        block.outputs.push_back(
            {{start, size},
             TapCoefficients(block.t.segment(start, size), block.t[i - first], derivative)});
      }
    }
  }
}

Vector SavitzkyGolay::Apply(const VectorView& values) const {
  Vector filtered(values.size());
  Eigen::Matrix3Xd sums(3, most_inputs_ + 1);
  sums.col(0).setZero();
  Index next = 0;
  for (const auto& [first_input, t, outputs] : blocks_) {
    Eigen::Vector3d sum = Eigen::Vector3d::Zero();
    for (Index k = 0; k < t.size(); ++k) {
      const double x = values[first_input + k];
      sums.col(k + 1) = sum += Eigen::Vector3d(x, t[k] * x, t[k] * t[k] * x);
    }
    for (const auto& [window, coefficients] : outputs) {
      filtered[next++] =
          coefficients.dot(sums.col(window.first + window.size) - sums.col(window.first));
    }
  }
  return filtered;
}

}  // namespace curvegp
