#pragma once

#include <vector>

#include "curvegp/core/matrix.h"

namespace curvegp {

// Each training row is in exactly one group.
using Groups = std::vector<std::vector<Index>>;

// The shape of the Gaussian measurement noise, whose overall variance is a hyperparameter:
//
//   Cov(e_i, e_j) = variance (inflation_i [i = j] + group_ratio [i and j share a group]).
struct Noise {
  // 1 for an ordinary row, and more for one whose reference value is in doubt.
  Vector inflation;
  Groups groups;
  double group_ratio = 0;

  // Adds the noise to the lower triangle of the signal's covariance, and with it a floor of
  // kNoiseFloor times the signal's mean variance, so that repeated rows factorise.
  void AddTo(double variance, Matrix& covariance) const;

  // Given a scalar's derivatives with respect to that sum, in both triangles, turns them into those
  // with respect to the signal's covariance, and returns the one with respect to log `variance`.
  double Pullback(double variance, Matrix& weights) const;

  // Of one new measurement, in a new group.
  double Predictive(double variance) const { return variance * (1 + group_ratio); }
};

inline constexpr double kNoiseFloor = 1e-11;

}  // namespace curvegp
