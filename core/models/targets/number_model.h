#pragma once

#include <vector>

#include "curvegp/core/models/member.h"
#include "curvegp/core/models/targets/latent_moments.h"
#include "curvegp/core/models/targets/output_calibration.h"

namespace curvegp {

// Predicts a number by an average of Gaussian processes.
struct NumberModel {
  OutputCalibration output;
  // Heaviest first. The weights sum to 1.
  std::vector<Member> members;

  // Of one new measurement, on the members' scale.
  double NoiseVariance() const;

  LatentMoments Predict(const Layout& layout, const Matrix& inputs) const;
  PredictiveMoments MomentsAt(const LatentMoments& latents, Index sample) const;
};

}  // namespace curvegp
