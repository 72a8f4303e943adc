#include "curvegp/core/gp/noise.h"

namespace curvegp {

void Noise::AddTo(double variance, Matrix& covariance) const {
  const double floor = kNoiseFloor * covariance.diagonal().mean();
  covariance.diagonal().array() += variance * inflation.array() + floor;
  if (group_ratio == 0) return;
  for (const std::vector<Index>& group : groups) {
    covariance(group, group).array() += variance * group_ratio;
  }
}

double Noise::Pullback(double variance, Matrix& weights) const {
  double by_variance = weights.diagonal().dot(inflation);
  if (group_ratio != 0) {
    for (const std::vector<Index>& group : groups) {
      by_variance += group_ratio * weights(group, group).sum();
    }
  }
  weights.diagonal().array() += kNoiseFloor * weights.diagonal().mean();
  return variance * by_variance;
}

}  // namespace curvegp
