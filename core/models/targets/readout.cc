#include "curvegp/core/models/targets/readout.h"

#include <cmath>

namespace curvegp {
namespace {

double Stddev(const Belief& belief) {
  return std::sqrt(belief.latent_variance + belief.noise_variance);
}

// Infinite outside the transform's domain, where the model gives no probability.
double Residual(const TargetScale& scale, const Belief& belief, double target) {
  const double transformed = scale.transform.Forward(target).value_or(
      target < scale.ToTarget(belief.mean) ? -HUGE_VAL : HUGE_VAL);
  return ((transformed - scale.center) / scale.scale - belief.mean) / Stddev(belief);
}

}  // namespace

Estimate Readout::Summarize(const Belief& belief, double half_width) const {
  const double center = scale.center + scale.scale * belief.mean;
  const double stretch = Stretch();
  const auto [mean, stddev] = scale.transform.InverseMoments(center, stretch * Stddev(belief));
  return {.mean = mean,
          .stddev = stddev,
          .lower = scale.ToTarget(belief.mean - half_width * Stddev(belief)),
          .upper = scale.ToTarget(belief.mean + half_width * Stddev(belief)),
          .latent_stddev =
              scale.transform.InverseMoments(center, stretch * std::sqrt(belief.latent_variance))
                  .stddev};
}

double Readout::Cdf(const Belief& belief, double target) const {
  return calibration.Cdf(Residual(scale, belief, target));
}

double Readout::LogDensity(const Belief& belief, double target) const {
  const double residual = Residual(scale, belief, target);
  if (std::isinf(residual)) return -HUGE_VAL;
  return calibration.LogDensity(residual) +
         std::log(scale.transform.Slope(target) / (scale.scale * Stddev(belief)));
}

}  // namespace curvegp
