#include "curvegp/core/coupled/globe.h"

#include <cmath>
#include <numbers>

namespace curvegp {
namespace {

Eigen::Vector3d Direction(double longitude, double latitude) {
  return {std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude),
          std::sin(latitude)};
}

}  // namespace

Matrix ToUnitSphere(const Matrix& degrees) {
  constexpr double kQuarterTurn = std::numbers::pi / 2;
  const Matrix radians = degrees * (kQuarterTurn / 90);
  Matrix points(3, radians.cols());
  for (Index j = 0; j < points.cols(); ++j) points.col(j) = Direction(radians(0, j), radians(1, j));

  const Eigen::Vector3d centre = points.rowwise().mean();
  const double longitude = std::atan2(centre.y(), centre.x());
  const double latitude = std::atan2(centre.z(), std::hypot(centre.x(), centre.y()));
  Eigen::Matrix3d axes;
  axes << Direction(longitude + kQuarterTurn, 0), Direction(longitude, latitude + kQuarterTurn),
      Direction(longitude, latitude);
  return axes.transpose().lazyProduct(points);
}

}  // namespace curvegp
