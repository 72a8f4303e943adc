// Turns the predictive moments of a number into a calibrated estimate, interval and density for a
// new measurement of it.
#pragma once

#include "curvegp/core/dataset/target_transform.h"
#include "curvegp/core/models/prediction.h"
#include "curvegp/core/models/targets/calibration.h"

namespace curvegp {

// The members model (transform(target) - center) / scale.
struct TargetScale {
  TargetTransform transform;
  double center = 0;
  double scale = 1;

  double ToTarget(double standardized) const {
    return transform.Inverse(center + scale * standardized);
  }
};

// The moments of one prediction, on the members' standardised scale and before calibration.
struct PredictiveMoments {
  double mean = 0;
  double latent_variance = 0;
  double noise_variance = 0;
};

struct OutputCalibration {
  TargetScale scale;
  Calibration calibration;
  // What the distribution puts beyond a bound is reported at it.
  Bounds bounds = {};

  // What turns a standard deviation on the members' scale into one of the transformed target.
  double StddevScale() const { return scale.scale * calibration.stddev(); }

  // `half_width` is calibration.HalfWidth(level).
  Estimate Summarize(const PredictiveMoments& moments, double half_width) const;

  // The predicted probability of a value below `target`, and the log density there.
  double Cdf(const PredictiveMoments& moments, double target) const;
  double LogDensity(const PredictiveMoments& moments, double target) const;
};

}  // namespace curvegp
