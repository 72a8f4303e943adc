#pragma once

#include <vector>

#include "curvegp/core/gp/optimizer.h"
#include "curvegp/core/matrix.h"

namespace curvegp {

// Each training row is in exactly one group.
using Groups = std::vector<std::vector<Index>>;

struct NoiseVariances {
  double row = 0;
  double group = 0;

  // Of one new measurement, in a new group.
  double total() const { return row + group; }
};

// Gaussian measurement noise on standardised targets:
//
//   Cov(e_i, e_j) = (variances.row inflation_i + known_i) [i = j]
//                   + variances.group [i and j share a group].
struct Noise {
  // 1 for an ordinary row, and more for one whose reference value is in doubt.
  Vector inflation;
  // Empty for no effect per group.
  Groups groups = {};
  // Variances that are not fitted. Empty for none.
  Vector known = {};

  // The log variances: of rows and, if there are groups, of groups.
  std::vector<Parameter> Parameters() const;
  NoiseVariances At(const VectorView& parameters) const;

  // Adds the noise to the signal's covariance, and with it a floor of kNoiseFloor times the
  // signal's mean variance, so that repeated rows factorise.
  void AddTo(const NoiseVariances& variances, Matrix& covariance) const;

  // Given a scalar's derivatives with respect to that sum, in both triangles, turns them into those
  // with respect to the signal's covariance, and returns those with respect to the parameters.
  Vector Pullback(const NoiseVariances& variances, Matrix& weights) const;
};

inline constexpr double kNoiseFloor = 1e-11;

}  // namespace curvegp
