// Matrices of samples hold one sample per column, so that each is contiguous.
#pragma once

#include <span>
#include <vector>

#include "Eigen/Core"

namespace curvegp {

using Index = Eigen::Index;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using MatrixView = Eigen::Ref<const Matrix>;
using VectorView = Eigen::Ref<const Vector>;

inline Eigen::Map<const Vector> AsVector(std::span<const double> values) {
  return {values.data(), std::ssize(values)};
}

inline std::vector<double> ToStdVector(const VectorView& values) {
  return {values.data(), values.data() + values.size()};
}

}  // namespace curvegp
