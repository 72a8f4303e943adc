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

  // The noise variance of one new measurement, in a new group.
  double total() const { return row + group; }
};

// Gaussian measurement noise on standardised targets:
//
//   Cov(e_i, e_j) = (variances.row inflation_i + known_i) [i = j]
//                   + variances.group [i and j share a group].
struct Noise {
  // Multiplies each row's noise variance: 1 for an ordinary row, and more to downweight one whose
  // reference value is suspect.
  Vector inflation;
  // The rows that share a random effect. Empty if there is no such effect.
  Groups groups = {};
  // Variances that are not fitted. Empty for none.
  Vector known = {};

  // The log variances: of rows and, if there are groups, of groups.
  std::vector<Parameter> Parameters() const;
  NoiseVariances At(const VectorView& parameters) const;

  // Adds the noise to the signal's covariance, and with it a floor of kNoiseFloor times the
  // signal's mean variance, so that repeated rows factorise.
  void AddTo(const NoiseVariances& variances, Matrix& covariance) const;

  // Backpropagates through AddTo. On entry, both triangles of `weights` hold a scalar's derivatives
  // with respect to the noisy covariance; on return, with respect to the signal's covariance.
  // Returns the derivatives with respect to the noise parameters.
  Vector Pullback(const NoiseVariances& variances, Matrix& weights) const;
};

inline constexpr double kNoiseFloor = 1e-11;

}  // namespace curvegp
