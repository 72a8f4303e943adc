#include "curvegp/core/training/recipe.h"

#include "curvegp/core/status.h"
#include "fmt/ranges.h"

namespace curvegp {

Noise Recipe::NoiseOf(const Task& task) const {
  return {.inflation = Vector::Ones(task.size()),
          .groups = group_effect ? task.groups : Groups(),
          .known = task.imputation_variance + task.outlier_variance};
}

std::string FittedRecipe::Describe() const {
  std::vector<std::string> parts;
  for (const Prior::Term& term : prior.terms) {
    parts.push_back(term.kernel.Describe());
    if (const auto* index = std::get_if<IndexMap>(&term.map)) {
      parts.push_back("link " + index->link.kernel.Describe());
    } else if (const auto* integral = std::get_if<IntegralMap>(&term.map)) {
      parts.push_back("values " + integral->definition().value_kernel.Describe());
    }
  }
  parts.push_back(fmt::format("noise {:.3g}", prior.noise.row));
  if (prior.noise.group > 0) parts.push_back(fmt::format("group effect {:.3g}", prior.noise.group));
  return fmt::format("{}", fmt::join(parts, "; "));
}

absl::StatusOr<std::unique_ptr<Solver>> FittedRecipe::MakeSolver(
    const Task& task, const RowList& inducing, const TrainContext& context) const {
  std::vector<Kernel> kernels;
  for (const Prior::Term& term : prior.terms) kernels.push_back(term.kernel);
  // Training rows go through the very feature maps that prediction will use.
  const auto features_of = [this, &task](const RowList& rows) {
    const Matrix preprocessed = preprocessor.Apply(task.inputs(Eigen::indexing::all, rows));
    std::vector<Features> features;
    for (const Prior::Term& term : prior.terms) {
      features.push_back(Apply(term.map, task.layout, preprocessed));
    }
    return features;
  };
  if (inducing.empty()) return ExactSolver(kernels, features_of(AllRows(task.size())));
  return LowRankSolver(std::move(kernels), features_of, inducing, context.options().cancelled);
}

Member FittedRecipe::MakeMember(const Solver& solver, Posterior posterior) const {
  std::vector<Member::Term> terms;
  for (const Prior::Term& term : prior.terms) {
    terms.push_back({term.map, term.kernel, solver.basis()[terms.size()]});
  }
  return {.family = std::string(recipe.family->name),
          .preprocessor = preprocessor,
          .terms = std::move(terms),
          .posterior = std::move(posterior),
          .noise_variance = prior.noise.total()};
}

absl::StatusOr<FittedRecipe> MaximizeEvidence(const Task& task, const Recipe& recipe,
                                              const Vector& start, const TrainContext& context) {
  const TrainOptions& options = context.options();
  CURVEGP_ASSIGN_OR_RETURN(
      KernelExpression kernel,
      ParseKernel(options.family.kernel.empty() ? recipe.family->kernel : options.family.kernel));
  Preprocessor preprocessor = Preprocessor::Fit(task.layout, recipe.preprocessing, task.inputs);
  CURVEGP_ASSIGN_OR_RETURN(Prior prior,
                           recipe.family->fit({.layout = task.layout,
                                               .inputs = preprocessor.Apply(task.inputs),
                                               .targets = task.targets,
                                               .noise = recipe.NoiseOf(task),
                                               .options = options.family,
                                               .kernel = std::move(kernel),
                                               .seed = options.seed,
                                               .start = start,
                                               .cancelled = options.cancelled}));
  return FittedRecipe{recipe, std::move(preprocessor), std::move(prior)};
}

}  // namespace curvegp
