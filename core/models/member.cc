#include "curvegp/core/models/member.h"

#include "curvegp/core/gp/gram.h"

namespace curvegp {

Features Apply(const FeatureMap& map, const Layout& layout, const Matrix& preprocessed) {
  return std::visit([&](const auto& held) { return held.Apply(layout, preprocessed); }, map);
}

Marginals Member::Predict(const Layout& layout, const Matrix& inputs) const {
  const Matrix preprocessed = preprocessor.Apply(inputs);
  Matrix cross = Matrix::Constant(posterior.weights().size(), inputs.cols(), kMeanVariance);
  Marginals prior{Vector::Zero(inputs.cols()), Vector::Constant(inputs.cols(), kMeanVariance)};
  for (const Term& term : terms) {
    const Features features = Apply(term.map, layout, preprocessed);
    cross += term.kernel.Cross(term.training, features.values);
    prior.variance += term.kernel.Diagonal(features.values);
    if (features.mean.size() > 0) prior.mean += features.mean;
    if (features.unexplained.size() > 0) prior.variance += features.unexplained;
  }
  Marginals marginals = posterior.Predict(cross, prior.variance);
  marginals.mean += prior.mean;
  return marginals;
}

Marginals Member::PredictTerm(const Term& term, const Matrix& features) const {
  return posterior.Predict(term.kernel.Cross(term.training, features),
                           term.kernel.Diagonal(features));
}

}  // namespace curvegp
