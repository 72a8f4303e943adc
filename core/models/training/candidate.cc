#include "curvegp/core/models/training/candidate.h"

#include "curvegp/core/gp/gram.h"
#include "curvegp/core/status.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

constexpr Index kRefits = 5;

Noise NoiseOf(const Task& task, const Recipe& recipe) {
  return {task.inflation, task.groups, recipe.group_ratio};
}

absl::StatusOr<Prior> FitPrior(const Task& task, const Recipe& recipe, const Matrix& preprocessed,
                               const RowList& available) {
  const RowList rows = Thin(available, kSearchRows);
  const FamilyOptions& options = task.options.family;
  CURVEGP_ASSIGN_OR_RETURN(
      KernelExpression kernel,
      ParseKernel(options.kernel.empty() ? recipe.family->kernel : options.kernel));
  return recipe.family->fit(
      {.layout = task.layout,
       .inputs = preprocessed(Eigen::all, rows),
       .targets = task.targets(rows),
       .noise = {task.inflation(rows), Restrict(task.groups, rows), recipe.group_ratio},
       .options = options,
       .kernel = std::move(kernel),
       .seed = task.options.seed});
}

// Through the same feature maps as prediction. Adds each term's features to `terms`, if given.
absl::StatusOr<Conditioned> ConditionPrior(const Task& task, const Recipe& recipe,
                                           const Prior& prior, const Matrix& preprocessed,
                                           std::vector<Member::Term>* terms = nullptr) {
  const Index rows = task.targets.size();
  Matrix covariance = Matrix::Constant(rows, rows, kMeanVariance);
  Vector mean = Vector::Zero(rows);
  for (const Prior::Term& term : prior.terms) {
    Features features = Apply(term.map, task.layout, preprocessed);
    Gram(term.kernel, features.values).AddTo(covariance);
    if (features.mean.size() > 0) mean += features.mean;
    if (features.unexplained.size() > 0) covariance.diagonal() += features.unexplained;
    if (terms) terms->push_back({term.map, term.kernel, Points(std::move(features.values))});
  }
  NoiseOf(task, recipe).AddTo(prior.noise_variance, covariance);
  CURVEGP_ASSIGN_OR_RETURN(Conditioned conditioned,
                           Condition(std::move(covariance), task.targets - mean, task.groups));
  conditioned.held_out.mean += mean;
  // A doubted row is judged as the ordinary measurement that it claims to be.
  conditioned.held_out.variance.array() -= prior.noise_variance * (task.inflation.array() - 1);
  conditioned.held_out.variance = conditioned.held_out.variance.cwiseMax(prior.noise_variance);
  return conditioned;
}

}  // namespace

absl::StatusOr<Candidate> FitCandidate(const Task& task, const Recipe& recipe) {
  Preprocessor preprocessor = Preprocessor::Fit(task.layout, recipe.steps, task.inputs);
  const Matrix preprocessed = preprocessor.Apply(task.inputs);
  CURVEGP_ASSIGN_OR_RETURN(Prior prior,
                           FitPrior(task, recipe, preprocessed, AllRows(task.targets.size())));
  CURVEGP_ASSIGN_OR_RETURN(Conditioned conditioned,
                           ConditionPrior(task, recipe, prior, preprocessed));
  return Candidate{recipe, std::move(preprocessor), std::move(prior),
                   conditioned.negative_log_likelihood, std::move(conditioned.held_out)};
}

Marginals CrossFit(const Task& task, const Candidate& candidate) {
  const Matrix preprocessed = candidate.preprocessor.Apply(task.inputs);
  const std::vector<Fold> folds = MakeFolds(task.groups, kRefits);
  Marginals held_out = candidate.held_out;
  tbb::parallel_for(size_t{0}, folds.size(), [&](size_t k) {
    const auto& [training, test] = folds[k];
    // A fold too small to fit keeps the closed form.
    const absl::StatusOr<Prior> prior = FitPrior(task, candidate.recipe, preprocessed, training);
    if (!prior.ok()) return;
    const absl::StatusOr<Conditioned> conditioned =
        ConditionPrior(task, candidate.recipe, *prior, preprocessed);
    if (!conditioned.ok()) return;
    held_out.mean(test) = conditioned->held_out.mean(test);
    held_out.variance(test) = conditioned->held_out.variance(test);
  });
  return held_out;
}

absl::StatusOr<Member> MakeMember(const Task& task, const Candidate& candidate) {
  std::vector<Member::Term> terms;
  CURVEGP_ASSIGN_OR_RETURN(Conditioned conditioned,
                           ConditionPrior(task, candidate.recipe, candidate.prior,
                                          candidate.preprocessor.Apply(task.inputs), &terms));
  return Member{std::string(candidate.recipe.family->name), candidate.preprocessor,
                std::move(terms), std::move(conditioned.posterior),
                NoiseOf(task, candidate.recipe).Predictive(candidate.prior.noise_variance)};
}

}  // namespace curvegp
