#include "curvegp/core/models/targets/output_calibration.h"

#include <cmath>

namespace curvegp {
namespace {

double Stddev(const PredictiveMoments& moments) {
  return std::sqrt(moments.latent_variance + moments.noise_variance);
}

// The standardised residual of `target`. It is infinite outside the transform's domain, where the
// model gives no probability.
double Residual(const TargetScale& scale, const PredictiveMoments& moments, double target) {
  const double transformed = scale.transform.Forward(target).value_or(
      target < scale.ToTarget(moments.mean) ? -HUGE_VAL : HUGE_VAL);
  return ((transformed - scale.center) / scale.scale - moments.mean) / Stddev(moments);
}

}  // namespace

Estimate OutputCalibration::Summarize(const PredictiveMoments& moments, double half_width) const {
  const double center = scale.center + scale.scale * moments.mean;
  const double stretch = StddevScale();
  const auto [mean, stddev] = scale.transform.InverseMoments(center, stretch * Stddev(moments));
  return {.mean = bounds.Clamp(mean),
          .stddev = stddev,
          .lower = bounds.Clamp(scale.ToTarget(moments.mean - half_width * Stddev(moments))),
          .upper = bounds.Clamp(scale.ToTarget(moments.mean + half_width * Stddev(moments))),
          .latent_stddev =
              scale.transform.InverseMoments(center, stretch * std::sqrt(moments.latent_variance))
                  .stddev};
}

double OutputCalibration::Cdf(const PredictiveMoments& moments, double target) const {
  return calibration.Cdf(Residual(scale, moments, target));
}

double OutputCalibration::LogDensity(const PredictiveMoments& moments, double target) const {
  const double residual = Residual(scale, moments, target);
  if (std::isinf(residual)) return -HUGE_VAL;
  return calibration.LogDensity(residual) +
         std::log(scale.transform.Slope(target) / (scale.scale * Stddev(moments)));
}

}  // namespace curvegp
