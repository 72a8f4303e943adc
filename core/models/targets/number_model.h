#pragma once

#include <vector>

#include "curvegp/core/models/member.h"
#include "curvegp/core/models/targets/latent_moments.h"
#include "curvegp/core/models/targets/output_calibration.h"

namespace curvegp {

// Predicts a number by an average of Gaussian processes.
struct NumberModel {
  OutputCalibration output;
  // Sorted by descending weight. The weights sum to 1.
  std::vector<Member> members;

  // The noise variance of one new measurement, on the members' standardised scale.
  double NoiseVariance() const;

  LatentMoments Predict(const Layout& layout, const Matrix& inputs) const;
  PredictiveMoments MomentsAt(const LatentMoments& latents, Index sample) const;
};

}  // namespace curvegp
