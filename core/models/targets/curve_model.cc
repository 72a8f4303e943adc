#include "curvegp/core/models/targets/curve_model.h"

#include <cmath>

namespace curvegp {

LatentMoments CurveModel::Predict(const Layout& layout, const Matrix& inputs) const {
  LatentMoments latents{mean.replicate(1, inputs.cols()), Matrix::Zero(mean.size(), inputs.cols())};
  for (Index k = 0; k < components.cols(); ++k) {
    const OutputCalibration& own = scores[k].output;
    const LatentMoments score = scores[k].Predict(layout, inputs);
    const Vector variance_factors = std::pow(own.StddevScale(), 2) * components.col(k).cwiseAbs2();
    // Column by column, so that an answer does not depend on the rest of the batch.
    for (Index j = 0; j < inputs.cols(); ++j) {
      latents.mean.col(j) += own.scale.ToTarget(score.mean(0, j)) * components.col(k);
      latents.variance.col(j) += score.variance(0, j) * variance_factors;
    }
  }
  latents.variance.array().colwise() *= stretch.array();
  return latents;
}

PredictiveMoments CurveModel::MomentsAt(const LatentMoments& latents, Index position,
                                        Index sample) const {
  return {latents.mean(position, sample), latents.variance(position, sample),
          noise_variance[position]};
}

}  // namespace curvegp
