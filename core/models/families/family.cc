#include "curvegp/core/models/families/family.h"

#include <array>

#include "curvegp/core/status.h"
#include "fmt/ranges.h"

namespace curvegp {
namespace {

// A search restarts if its noise takes more than this share of the standardised target's variance.
constexpr double kMostlyNoise = 0.5;
constexpr int kRestartsFromNoise = 2;

}  // namespace

extern const Family kIndexFamily, kAdditiveFamily, kSurfaceFamily, kScoresFamily, kLeadingFamily,
    kBandsFamily, kCurveFamily, kPointsFamily, kCosinesFamily, kLengthFamily;

std::span<const Family* const> Families() {
  static constexpr std::array kFamilies = {
      &kIndexFamily, &kAdditiveFamily, &kSurfaceFamily, &kScoresFamily,  &kLeadingFamily,
      &kBandsFamily, &kCurveFamily,    &kPointsFamily,  &kCosinesFamily, &kLengthFamily};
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

absl::StatusOr<Prior> FitTerms(std::vector<TrainableTerm> terms, const SearchProblem& problem) {
  std::vector<Term> searched;
  for (TrainableTerm& trainable : terms) searched.push_back(std::move(trainable.term));
  const Evidence evidence(std::move(searched), problem.targets, problem.noise);
  CURVEGP_ASSIGN_OR_RETURN(const Minimum minimum, Maximize(evidence, problem, problem.start));

  const Evidence::Setting setting = evidence.At(minimum.point);
  Prior prior{.terms = {}, .noise = setting.noise, .point = minimum.point};
  for (size_t t = 0; t < terms.size(); ++t) {
    prior.terms.push_back({terms[t].freeze(setting.terms[t].warp), setting.terms[t].kernel});
  }
  return prior;
}

absl::StatusOr<Minimum> Maximize(const Evidence& evidence, const SearchProblem& problem,
                                 const Vector& start) {
  std::vector<Parameter> parameters = evidence.parameters();
  if (!problem.options.hyperpriors) {
    for (Parameter& parameter : parameters) parameter.prior_stddev = Parameter().prior_stddev;
  }
  const auto objective = [&](const Vector& point, Vector& gradient) -> absl::StatusOr<double> {
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(problem.cancelled));
    return evidence(point, gradient);
  };
  // A tenth of a nat is far below what any data can tell apart.
  SearchOptions search{.seed = problem.seed, .max_evaluations = 60, .tolerance = 0.1};
  if (start.size() == std::ssize(parameters)) {
    search.starts = {start};
    return Minimize(objective, parameters, search);
  }
  search.restarts = problem.options.restarts;
  CURVEGP_ASSIGN_OR_RETURN(const Minimum first, Minimize(objective, parameters, search));
  if (search.restarts > 0 || evidence.At(first.point).noise.total() < kMostlyNoise) return first;
  // Calling it all noise is the one local optimum that a good start falls into.
  search.starts = {first.point};
  search.restarts = kRestartsFromNoise;
  return Minimize(objective, parameters, search);
}

KernelExpression LinearKernel() { return {{{.kind = KernelKind::kLinear}}}; }

KernelExpression MeanKernel(const SearchProblem& problem) {
  return problem.options.mean == MeanFunction::kLinear ? LinearKernel() : KernelExpression();
}

Kernel JointKernel(const SearchProblem& problem) {
  Kernel kernel{.joint = MeanKernel(problem)};
  kernel.joint.insert(kernel.joint.end(), problem.kernel.begin(), problem.kernel.end());
  return kernel;
}

}  // namespace curvegp
