#include "curvegp/core/models/training/candidate.h"

#include "curvegp/core/gp/gram.h"
#include "curvegp/core/models/train.h"
#include "curvegp/core/status.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

constexpr Index kRefits = 4;

Noise NoiseOf(const Task& task, const RowList& rows) {
  return {task.inflation(rows), task.group_effect ? Restrict(task.groups, rows) : Groups()};
}

absl::StatusOr<Prior> FitPrior(const Task& task, const Recipe& recipe, const Matrix& preprocessed,
                               const RowList& available) {
  const RowList rows = Thin(available, kSearchRows);
  const FamilyOptions& options = task.options.family;
  CURVEGP_ASSIGN_OR_RETURN(
      KernelExpression kernel,
      ParseKernel(options.kernel.empty() ? recipe.family->kernel : options.kernel));
  return recipe.family->fit({.layout = task.layout,
                             .inputs = preprocessed(Eigen::all, rows),
                             .targets = task.targets(rows),
                             .noise = NoiseOf(task, rows),
                             .options = options,
                             .kernel = std::move(kernel),
                             .seed = task.options.seed,
                             .start = recipe.start});
}

// Through the same feature maps as prediction. Adds each term's features to `terms`, if given.
absl::StatusOr<Conditioned> ConditionPrior(const Task& task, const Prior& prior,
                                           const Matrix& preprocessed,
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
  NoiseOf(task, AllRows(rows)).AddTo(prior.noise, covariance);
  CURVEGP_ASSIGN_OR_RETURN(Conditioned conditioned,
                           Condition(std::move(covariance), task.targets - mean, task.groups));
  conditioned.held_out.mean += mean;
  // A doubted row is judged as the ordinary measurement that it claims to be.
  conditioned.held_out.variance.array() -= prior.noise.row * (task.inflation.array() - 1);
  conditioned.held_out.variance = conditioned.held_out.variance.cwiseMax(prior.noise.total());
  return conditioned;
}

}  // namespace

absl::StatusOr<Candidate> FitCandidate(const Task& task, const Recipe& recipe) {
  Preprocessor preprocessor = Preprocessor::Fit(task.layout, recipe.steps, task.inputs);
  const Matrix preprocessed = preprocessor.Apply(task.inputs);
  CURVEGP_ASSIGN_OR_RETURN(Prior prior,
                           FitPrior(task, recipe, preprocessed, AllRows(task.targets.size())));
  CURVEGP_ASSIGN_OR_RETURN(Conditioned conditioned, ConditionPrior(task, prior, preprocessed));
  return Candidate{recipe, std::move(preprocessor), std::move(prior),
                   conditioned.negative_log_likelihood, std::move(conditioned.held_out)};
}

Vector CrossFit(const Task& task, const Candidate& candidate) {
  const Matrix preprocessed = candidate.preprocessor.Apply(task.inputs);
  const std::vector<Fold> folds = MakeFolds(task.groups, kRefits);
  // From the usual start: the candidate's own has seen every row.
  const Recipe afresh{candidate.recipe.family, candidate.recipe.steps};
  Vector means = candidate.held_out.mean;
  tbb::parallel_for(size_t{0}, folds.size(), [&](size_t k) {
    const auto& [training, test] = folds[k];
    // A fold that cannot be fitted keeps the closed form.
    if (training.size() < kMinTrainingSamples) return;
    const absl::StatusOr<Prior> prior = FitPrior(task, afresh, preprocessed, training);
    if (!prior.ok()) return;
    const absl::StatusOr<Conditioned> conditioned = ConditionPrior(task, *prior, preprocessed);
    if (!conditioned.ok()) return;
    means(test) = conditioned->held_out.mean(test);
  });
  return means;
}

absl::StatusOr<Member> MakeMember(const Task& task, const Candidate& candidate) {
  std::vector<Member::Term> terms;
  CURVEGP_ASSIGN_OR_RETURN(
      Conditioned conditioned,
      ConditionPrior(task, candidate.prior, candidate.preprocessor.Apply(task.inputs), &terms));
  return Member{
      std::string(candidate.recipe.family->name), candidate.preprocessor,        std::move(terms),
      std::move(conditioned.posterior),           candidate.prior.noise.total(), candidate.weight};
}

}  // namespace curvegp
