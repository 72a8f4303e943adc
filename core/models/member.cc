#include "curvegp/core/models/member.h"

namespace curvegp {

Features Apply(const FeatureMap& map, const Layout& layout, const Matrix& preprocessed) {
  return std::visit([&](const auto& held) { return held.Apply(layout, preprocessed); }, map);
}

Marginals Member::Predict(const Layout& layout, const Matrix& inputs) const {
  const Matrix preprocessed = preprocessor.Apply(inputs);
  Queries queries(posterior.weights().size(), inputs.cols());
  for (const Term& term : terms) {
    queries.Add(term.kernel, term.training, Apply(term.map, layout, preprocessed));
  }
  return posterior.Predict(queries);
}

Marginals Member::PredictTerm(const Term& term, const Matrix& features) const {
  return posterior.Predict(term.kernel.Cross(term.training, features),
                           term.kernel.Diagonal(features));
}

}  // namespace curvegp
