// GP-FAM: a sum of functions of one principal component score each (thesis 5.3).
#include <algorithm>

#include "curvegp/core/models/families/coordinates.h"

namespace curvegp {
namespace {

constexpr Index kComponents = 60;
constexpr Index kExplainedComponents = 8;
constexpr Index kProfilePoints = 41;

absl::StatusOr<Prior> Fit(const SearchProblem& problem) {
  Kernel kernel{.joint = MeanKernel(problem), .additive = problem.kernel};
  kernel.interactions.resize(problem.options.order - 1);
  // A single score varies much less than the whole vector of scores, so the search starts from a
  // shorter length scale than usual.
  KernelPriors priors;
  priors.lengthscale.start = -0.5;
  return FitCoordinates(BasisCoordinates(problem, problem.options.basis, kComponents),
                        std::move(kernel), problem, priors);
}

// Only differences of one function are determined, so it is drawn as f(z) - f(0).
Marginals ComponentFunction(const Member& member, Index feature, const Matrix& z) {
  const Member::Term& term = member.terms.front();
  const Kernel& kernel = term.kernel;
  const Points training(term.training.coordinates().row(feature));
  const Matrix zero = Matrix::Zero(1, 1);
  const Vector with_zero = kernel.Cross(Points(z), zero);
  return member.posterior.Predict(
      kernel.Cross(training, z).colwise() - kernel.Cross(training, zero).col(0),
      (kernel.Diagonal(z) - 2 * with_zero).array() + kernel.Diagonal(zero)[0]);
}

void Explain(const Layout& layout, const Member& member, MemberExplanation& out) {
  const Member::Term& term = member.terms.front();
  const auto* projection = std::get_if<Projection>(&term.map);
  if (projection == nullptr || projection->blocks.size() < layout.axes().size()) return;
  for (size_t c = 0; c < layout.axes().size(); ++c) {
    const Span features = projection->Outputs(c);
    for (Index k = 0; k < std::min(features.size, kExplainedComponents); ++k) {
      const double scale = projection->blocks[c].scale[k];
      if (scale == 0) continue;
      const auto seen = term.training.coordinates().row(features.first + k);
      const Vector z = Vector::LinSpaced(kProfilePoints, seen.minCoeff(), seen.maxCoeff());
      const Marginals function = ComponentFunction(member, features.first + k, z.transpose());
      out.profiles.push_back({.kind = Profile::Kind::kComponent,
                              .curve = layout.axes()[c].name(),
                              .component = static_cast<int>(k + 1),
                              .x = ToStdVector(z / scale),
                              .mean = ToStdVector(function.mean),
                              .stddev = ToStdVector(function.variance.cwiseSqrt())});
    }
  }
}

}  // namespace

extern const Family kAdditiveFamily = {
    .name = "fam",
    .summary = "GP-FAM: a sum of functions of one principal component score each",
    .kernel = "se",
    .fit = Fit,
    .explain = Explain};

}  // namespace curvegp
