#include "curvegp/core/models/targets/curve_model.h"

#include <cmath>

namespace curvegp {

Beliefs CurveModel::Predict(const Layout& layout, const Matrix& inputs) const {
  Beliefs beliefs{mean.replicate(1, inputs.cols()), Matrix::Zero(mean.size(), inputs.cols())};
  for (Index k = 0; k < components.cols(); ++k) {
    const Readout& own = scores[k].readout;
    const Beliefs score = scores[k].Predict(layout, inputs);
    const Vector passed_on = std::pow(own.Stretch(), 2) * components.col(k).cwiseAbs2();
    // Column by column, so that an answer does not depend on the rest of the batch.
    for (Index j = 0; j < inputs.cols(); ++j) {
      beliefs.mean.col(j) += own.scale.ToTarget(score.mean(0, j)) * components.col(k);
      beliefs.variance.col(j) += score.variance(0, j) * passed_on;
    }
  }
  beliefs.variance.array().colwise() *= stretch.array();
  return beliefs;
}

Belief CurveModel::BeliefAt(const Beliefs& beliefs, Index position, Index sample) const {
  return {beliefs.mean(position, sample), beliefs.variance(position, sample),
          noise_variance[position]};
}

}  // namespace curvegp
