#include "curvegp/core/models/families/family.h"

#include <array>

#include "curvegp/core/status.h"

namespace curvegp {

extern const Family kIndexFamily, kAdditiveFamily, kSurfaceFamily, kScoresFamily, kBandsFamily,
    kCurveFamily, kPointsFamily, kCosinesFamily, kLengthFamily;

std::span<const Family* const> Families() {
  static constexpr std::array kFamilies = {&kIndexFamily,  &kAdditiveFamily, &kSurfaceFamily,
                                           &kScoresFamily, &kBandsFamily,    &kCurveFamily,
                                           &kPointsFamily, &kCosinesFamily,  &kLengthFamily};
  return kFamilies;
}

absl::StatusOr<const Family*> FindFamily(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Family* family : Families()) {
    if (family->name == name) return family;
    names.push_back(family->name);
  }
  return InvalidArgument("the model \"{:.60}\" is not one of auto, {}", name,
                         fmt::join(names, ", "));
}

absl::StatusOr<Prior> FitTerms(std::vector<TrainableTerm> terms, const Problem& problem) {
  std::vector<Term> searched;
  for (TrainableTerm& trainable : terms) searched.push_back(std::move(trainable.term));
  const Evidence evidence(std::move(searched), problem.targets, problem.noise);
  CURVEGP_ASSIGN_OR_RETURN(const Minimum minimum, Maximize(evidence, problem));

  const Evidence::Setting setting = evidence.At(minimum.point);
  Prior prior{.terms = {}, .noise_variance = setting.noise_variance};
  for (size_t t = 0; t < terms.size(); ++t) {
    prior.terms.push_back({terms[t].freeze(setting.terms[t].warp), setting.terms[t].kernel});
  }
  return prior;
}

absl::StatusOr<Minimum> Maximize(const Evidence& evidence, const Problem& problem,
                                 const Vector& start) {
  std::vector<Parameter> parameters = evidence.parameters();
  if (!problem.options.hyperpriors) {
    for (Parameter& parameter : parameters) parameter.prior_stddev = Parameter().prior_stddev;
  }
  // A hundredth of a nat is far below what any data can tell apart.
  SearchOptions search{.seed = problem.seed, .max_evaluations = 100, .tolerance = 0.01};
  if (start.size() > 0) {
    search.starts = {start};
  } else {
    search.restarts = problem.options.restarts;
  }
  return Minimize(std::cref(evidence), parameters, search);
}

KernelExpression LinearKernel() { return {{{.kind = KernelKind::kLinear}}}; }

KernelExpression MeanKernel(const Problem& problem) {
  return problem.options.mean == MeanFunction::kLinear ? LinearKernel() : KernelExpression();
}

Kernel JointKernel(const Problem& problem) {
  Kernel kernel{.joint = MeanKernel(problem)};
  kernel.joint.insert(kernel.joint.end(), problem.kernel.begin(), problem.kernel.end());
  return kernel;
}

}  // namespace curvegp
