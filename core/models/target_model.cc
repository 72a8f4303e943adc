#include "curvegp/core/models/target_model.h"

#include <cmath>

namespace curvegp {
namespace {

double Stddev(const TargetModel::Belief& belief) {
  return std::sqrt(belief.latent_variance + belief.noise_variance);
}

// Infinite outside the transform's domain, where the model gives no probability.
double Residual(const TargetScale& scale, const TargetModel::Belief& belief, double target) {
  const double transformed = scale.transform.Forward(target).value_or(
      target < scale.ToTarget(belief.mean) ? -HUGE_VAL : HUGE_VAL);
  return ((transformed - scale.center) / scale.scale - belief.mean) / Stddev(belief);
}

}  // namespace

std::vector<TargetModel::Belief> TargetModel::Predict(const Layout& layout,
                                                      const Matrix& inputs) const {
  std::vector<Marginals> parts;
  std::vector<double> weights;
  double noise_variance = 0;
  for (const Member& member : members) {
    parts.push_back(member.Predict(layout, inputs));
    weights.push_back(member.weight);
    noise_variance += member.weight * member.noise_variance;
  }
  const Marginals mixed = Mix(parts, weights);
  std::vector<Belief> beliefs(inputs.cols());
  for (Index j = 0; j < inputs.cols(); ++j) {
    beliefs[j] = {mixed.mean[j], mixed.variance[j], noise_variance};
  }
  return beliefs;
}

Estimate TargetModel::Summarize(const Belief& belief, double half_width) const {
  const double center = scale.center + scale.scale * belief.mean;
  const double stretch = scale.scale * calibration.stddev();
  const auto [mean, stddev] = scale.transform.InverseMoments(center, stretch * Stddev(belief));
  return {.mean = mean,
          .stddev = stddev,
          .lower = scale.ToTarget(belief.mean - half_width * Stddev(belief)),
          .upper = scale.ToTarget(belief.mean + half_width * Stddev(belief)),
          .latent_stddev =
              scale.transform.InverseMoments(center, stretch * std::sqrt(belief.latent_variance))
                  .stddev};
}

double TargetModel::Cdf(const Belief& belief, double target) const {
  return calibration.Cdf(Residual(scale, belief, target));
}

double TargetModel::LogDensity(const Belief& belief, double target) const {
  const double residual = Residual(scale, belief, target);
  if (std::isinf(residual)) return -HUGE_VAL;
  return calibration.LogDensity(residual) +
         std::log(scale.transform.Slope(target) / (scale.scale * Stddev(belief)));
}

Marginals Mix(std::span<const Marginals> parts, std::span<const double> weights) {
  const Index count = parts.front().mean.size();
  Marginals mixed{Vector::Zero(count), Vector::Zero(count)};
  for (size_t m = 0; m < parts.size(); ++m) mixed.mean += weights[m] * parts[m].mean;
  for (size_t m = 0; m < parts.size(); ++m) {
    mixed.variance += weights[m] * (parts[m].variance + (parts[m].mean - mixed.mean).cwiseAbs2());
  }
  return mixed;
}

}  // namespace curvegp
