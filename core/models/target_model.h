#pragma once

#include <span>
#include <vector>

#include "curvegp/core/models/calibration.h"
#include "curvegp/core/models/member.h"
#include "curvegp/core/models/prediction.h"
#include "curvegp/core/models/target_transform.h"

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

// Everything that predicts one target.
struct TargetModel {
  // The members' average for one sample, on their scale and before calibration.
  struct Belief {
    double mean = 0;
    double latent_variance = 0;
    double noise_variance = 0;
  };

  TargetScale scale;
  // Heaviest first. The weights sum to 1.
  std::vector<Member> members;
  Calibration calibration;

  std::vector<Belief> Predict(const Layout& layout, const Matrix& inputs) const;

  // `half_width` is calibration.HalfWidth(level).
  Estimate Summarize(const Belief& belief, double half_width) const;

  // The predicted probability of a value below `target`, and the log density there.
  double Cdf(const Belief& belief, double target) const;
  double LogDensity(const Belief& belief, double target) const;
};

// The mean and variance of a mixture, so disagreement between its parts counts as variance.
Marginals Mix(std::span<const Marginals> parts, std::span<const double> weights);

}  // namespace curvegp
