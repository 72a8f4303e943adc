#include "curvegp/core/training/candidate.h"

#include "curvegp/core/dataset/dataset.h"
#include "curvegp/core/status.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

Vector ImputationVarianceOf(const Task& task, const RowList& rows) {
  return task.imputation_variance.size() > 0 ? Vector(task.imputation_variance(rows)) : Vector();
}

Noise NoiseOf(const Task& task, const RowList& rows) {
  return {task.inflation(rows), task.group_effect ? RestrictGroups(task.groups, rows) : Groups(),
          ImputationVarianceOf(task, rows)};
}

absl::StatusOr<Prior> FitPrior(const Task& task, const Recipe& recipe,
                               const Preprocessor& preprocessor, const RowList& available) {
  const RowList rows = task.group_effect ? SubsampleGroups(task.groups, available, task.search_rows)
                                         : Subsample(available, task.search_rows);
  const FamilyOptions& options = task.options.family;
  CURVEGP_ASSIGN_OR_RETURN(
      KernelExpression kernel,
      ParseKernel(options.kernel.empty() ? recipe.family->kernel : options.kernel));
  return recipe.family->fit({.layout = task.layout,
                             .inputs = preprocessor.Apply(task.inputs(Eigen::all, rows)),
                             .targets = task.targets(rows),
                             .noise = NoiseOf(task, rows),
                             .options = options,
                             .kernel = std::move(kernel),
                             .seed = task.options.seed,
                             .start = recipe.start});
}

absl::StatusOr<Conditioned> Condition(const Task& task, const Prior& prior, const Solver& solver) {
  const Noise noise = NoiseOf(task, AllRows(task.targets.size()));
  CURVEGP_ASSIGN_OR_RETURN(Conditioned conditioned,
                           solver.Condition({task.targets, noise, prior.noise}, task.groups));
  // A doubted row is judged as the ordinary measurement that it claims to be.
  conditioned.held_out.variance.array() -= prior.noise.row * (task.inflation.array() - 1);
  conditioned.held_out.variance = conditioned.held_out.variance.cwiseMax(prior.noise.total());
  return conditioned;
}

absl::StatusOr<Conditioned> Solve(const Task& task, const Preprocessor& preprocessor,
                                  const Prior& prior) {
  CURVEGP_ASSIGN_OR_RETURN(const std::unique_ptr<Solver> solver,
                           MakeSolver(task, preprocessor, prior));
  return Condition(task, prior, *solver);
}

}  // namespace

Task Task::Only(const RowList& rows) const {
  return {.layout = layout,
          .options = options,
          .inputs = inputs(Eigen::all, rows),
          .targets = targets(rows),
          .inflation = inflation(rows),
          .groups = RestrictGroups(groups, rows),
          .imputation_variance = ImputationVarianceOf(*this, rows)};
}

double GroupsPerRow(const Task& task) {
  return static_cast<double>(task.groups.size()) / static_cast<double>(task.targets.size());
}

absl::StatusOr<Candidate> FitCandidate(const Task& task, const Recipe& recipe) {
  Preprocessor preprocessor = Preprocessor::Fit(task.layout, recipe.steps, task.inputs);
  CURVEGP_ASSIGN_OR_RETURN(Prior prior,
                           FitPrior(task, recipe, preprocessor, AllRows(task.targets.size())));
  CURVEGP_ASSIGN_OR_RETURN(Conditioned conditioned, Solve(task, preprocessor, prior));
  return Candidate{recipe, std::move(preprocessor), std::move(prior),
                   conditioned.negative_log_likelihood, std::move(conditioned.held_out)};
}

absl::Status SearchAgain(const Task& task, Candidate& candidate) {
  const Recipe onward{candidate.recipe.family, candidate.recipe.steps, candidate.prior.point};
  CURVEGP_ASSIGN_OR_RETURN(candidate.prior, FitPrior(task, onward, candidate.preprocessor,
                                                     AllRows(task.targets.size())));
  return absl::OkStatus();
}

absl::Status Extend(const Task& task, Candidate& candidate) {
  CURVEGP_ASSIGN_OR_RETURN(const std::unique_ptr<Solver> solver,
                           MakeSolver(task, candidate.preprocessor, candidate.prior));
  CURVEGP_ASSIGN_OR_RETURN(Conditioned conditioned, Condition(task, candidate.prior, *solver));
  candidate.negative_log_likelihood = conditioned.negative_log_likelihood;
  candidate.held_out = {
      task.targets - candidate.optimism * (task.targets - conditioned.held_out.mean),
      std::move(conditioned.held_out.variance)};
  candidate.member = MakeMember(candidate, *solver, std::move(conditioned.posterior));
  return absl::OkStatus();
}

Vector CrossFit(const Task& task, const Candidate& candidate) {
  const std::vector<Fold> folds = MakeFolds(task.groups, kRefits);
  // From the usual start: the candidate's own has seen every row.
  const Recipe afresh{candidate.recipe.family, candidate.recipe.steps};
  Vector means = candidate.held_out.mean;
  tbb::parallel_for(size_t{0}, folds.size(), [&](size_t k) {
    const auto& [training, test] = folds[k];
    // A fold that cannot be fitted keeps the closed form.
    if (training.size() < kMinTrainingSamples) return;
    const absl::StatusOr<Prior> prior = FitPrior(task, afresh, candidate.preprocessor, training);
    if (!prior.ok()) return;
    const absl::StatusOr<Conditioned> conditioned = Solve(task, candidate.preprocessor, *prior);
    if (!conditioned.ok()) return;
    means(test) = conditioned->held_out.mean(test);
  });
  return means;
}

bool LowRank(const Task& task) {
  const SolverKind kind = task.options.solver;
  return kind == SolverKind::kAutomatic ? task.inputs.cols() > kMostRowsForExact
                                        : kind == SolverKind::kLowRank;
}

absl::StatusOr<std::unique_ptr<Solver>> MakeSolver(const Task& task,
                                                   const Preprocessor& preprocessor,
                                                   const Prior& prior) {
  std::vector<Kernel> kernels;
  for (const Prior::Term& term : prior.terms) kernels.push_back(term.kernel);
  // Through the same feature maps as prediction.
  const auto features_of = [&](const RowList& rows) {
    const Matrix preprocessed = preprocessor.Apply(task.inputs(Eigen::all, rows));
    std::vector<Features> features;
    for (const Prior::Term& term : prior.terms) {
      features.push_back(Apply(term.map, task.layout, preprocessed));
    }
    return features;
  };
  const RowList rows = AllRows(task.inputs.cols());
  if (!LowRank(task)) return ExactSolver(kernels, features_of(rows));
  return LowRankSolver(std::move(kernels), features_of,
                       prior.inducing.empty() ? Subsample(rows, kUsualRank) : prior.inducing);
}

Member MakeMember(const Candidate& candidate, const Solver& solver, Posterior posterior) {
  std::vector<Member::Term> terms;
  for (const Prior::Term& term : candidate.prior.terms) {
    terms.push_back({term.map, term.kernel, solver.basis()[terms.size()]});
  }
  return {.family = std::string(candidate.recipe.family->name),
          .preprocessor = candidate.preprocessor,
          .terms = std::move(terms),
          .posterior = std::move(posterior),
          .noise_variance = candidate.prior.noise.total(),
          .weight = candidate.weight};
}

absl::StatusOr<Member> MakeMember(const Task& task, const Candidate& candidate) {
  Candidate extended = candidate;
  if (!extended.member) CURVEGP_RETURN_IF_ERROR(Extend(task, extended));
  extended.member->weight = candidate.weight;
  return *std::move(extended.member);
}

}  // namespace curvegp
