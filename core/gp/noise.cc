#include "curvegp/core/gp/noise.h"

#include <cmath>

namespace curvegp {

std::vector<Parameter> Noise::Parameters() const {
  constexpr Parameter kLogVariance = {.start = -3, .lower = -20, .upper = 2, .prior_stddev = 4};
  if (groups.empty()) return {kLogVariance};
  // Row noise needs a higher floor here. If a group's rows share one reference value, the
  // likelihood grows without bound as the signal and the row noise go to zero.
  Parameter row = kLogVariance;
  row.lower = std::log(1e-4);
  return {row, kLogVariance};
}

NoiseVariances Noise::At(const VectorView& parameters) const {
  return {std::exp(parameters[0]), groups.empty() ? 0 : std::exp(parameters[1])};
}

void Noise::AddTo(const NoiseVariances& variances, Matrix& covariance) const {
  const double floor = kNoiseFloor * covariance.diagonal().mean();
  covariance.diagonal().array() += variances.row * inflation.array() + floor;
  if (known.size() > 0) covariance.diagonal() += known;
  for (const std::vector<Index>& group : groups)
    covariance(group, group).array() += variances.group;
}

Vector Noise::Pullback(const NoiseVariances& variances, Matrix& weights) const {
  Vector gradient = Vector::Zero(groups.empty() ? 1 : 2);
  gradient[0] = variances.row * weights.diagonal().dot(inflation);
  for (const std::vector<Index>& group : groups) {
    gradient[1] += variances.group * weights(group, group).sum();
  }
  weights.diagonal().array() += kNoiseFloor * weights.diagonal().mean();
  return gradient;
}

}  // namespace curvegp
