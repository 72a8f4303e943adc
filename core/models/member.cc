#include "curvegp/core/models/member.h"

#include <tuple>

namespace curvegp {
namespace {

Marginals PredictPreprocessed(const Member& member, const Layout& layout, const Matrix& inputs) {
  Queries queries(member.posterior.weights().size(), inputs.cols());
  for (const Member::Term& term : member.terms) {
    queries.Add(term.kernel, term.training, Apply(term.map, layout, inputs));
  }
  return member.posterior.Predict(queries);
}

// Steps are compared first, because Eigen can only compare vectors of equal size, which equal steps
// guarantee.
bool SamePreprocessing(const Preprocessor& a, const Preprocessor& b) {
  const auto numbers = [](const Preprocessor::Learned& learned) {
    return std::tie(learned.low, learned.high, learned.center, learned.factor);
  };
  return a.steps() == b.steps() && numbers(a.learned()) == numbers(b.learned());
}

}  // namespace

Features Apply(const FeatureMap& map, const Layout& layout, const Matrix& preprocessed) {
  return std::visit([&](const auto& held) { return held.Apply(layout, preprocessed); }, map);
}

Marginals Member::Predict(const Layout& layout, const Matrix& inputs) const {
  return PredictPreprocessed(*this, layout, preprocessor.Apply(inputs));
}

std::vector<Marginals> PredictEach(std::span<const Member> members, const Layout& layout,
                                   const Matrix& inputs) {
  std::vector<Marginals> each(members.size());
  for (size_t first = 0; first < members.size(); ++first) {
    if (each[first].mean.size() > 0) continue;
    const Matrix preprocessed = members[first].preprocessor.Apply(inputs);
    for (size_t m = first; m < members.size(); ++m) {
      if (m > first && !SamePreprocessing(members[m].preprocessor, members[first].preprocessor))
        continue;
      each[m] = PredictPreprocessed(members[m], layout, preprocessed);
    }
  }
  return each;
}

Marginals Member::PredictTerm(const Term& term, const Matrix& features) const {
  return posterior.Predict(term.kernel.Cross(term.training, features),
                           term.kernel.Diagonal(features));
}

}  // namespace curvegp
