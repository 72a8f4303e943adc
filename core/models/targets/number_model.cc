#include "curvegp/core/models/targets/number_model.h"

namespace curvegp {

double NumberModel::NoiseVariance() const {
  double variance = 0;
  for (const Member& member : members) variance += member.weight * member.noise_variance;
  return variance;
}

LatentMoments NumberModel::Predict(const Layout& layout, const Matrix& inputs) const {
  std::vector<double> weights;
  weights.reserve(members.size());
  for (const Member& member : members) weights.push_back(member.weight);
  const Marginals mixed = Mix(PredictEach(members, layout, inputs), weights);
  return {mixed.mean.transpose(), mixed.variance.transpose()};
}

PredictiveMoments NumberModel::MomentsAt(const LatentMoments& latents, Index sample) const {
  return {latents.mean(0, sample), latents.variance(0, sample), NoiseVariance()};
}

}  // namespace curvegp
