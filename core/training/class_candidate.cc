#include "curvegp/core/training/class_candidate.h"

#include <algorithm>

#include "curvegp/core/dataset/dataset.h"
#include "curvegp/core/status.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

// In nats.
constexpr double kSmallestGain = 1;
constexpr Index kBlockRows = 128;
// With this many rows a sweep is dear, and the cavities are so narrow that a few settle the sites.
constexpr Index kManyRows = 10'000;
constexpr int kSweepsOfManyRows = 4;

struct Run {
  ClassCandidate fitted;
  Observations sites;

  double loss() const { return fitted.candidate.negative_log_likelihood; }
};

absl::StatusOr<Run> RunPropagation(const Task& task, Candidate candidate, Cavities guess,
                                   const PropagationOptions& options) {
  CURVEGP_ASSIGN_OR_RETURN(const std::unique_ptr<Solver> solver,
                           MakeSolver(task, candidate.preprocessor, candidate.prior));
  CURVEGP_ASSIGN_OR_RETURN(
      Propagation done, Propagate(*solver, task.targets, task.groups, std::move(guess), options));
  Vector margins = Margins(done.held_out, done.cavities.noise_variance);
  if (!margins.allFinite()) return InvalidArgument("expectation propagation diverged");
  candidate.prior.noise = done.sites.variances;
  candidate.negative_log_likelihood = ProbitLoss(task.targets, margins);
  Member member = MakeMember(candidate, *solver, std::move(done.posterior));
  return Run{
      {std::move(candidate), std::move(done.cavities), std::move(margins), std::move(member)},
      std::move(done.sites)};
}

absl::StatusOr<Run> SearchOnSites(const Task& task, const Run& last) {
  // The sites' variances are known, so no fitted noise is added to them.
  const Task sites{.layout = task.layout,
                   .options = task.options,
                   .inputs = task.inputs,
                   .targets = last.sites.targets,
                   .inflation = Vector::Zero(task.targets.size()),
                   .groups = task.groups,
                   .imputation_variance = last.sites.variances.row * last.sites.noise.inflation};
  Candidate candidate = last.fitted.candidate;
  CURVEGP_RETURN_IF_ERROR(SearchAgain(sites, candidate));
  return RunPropagation(task, std::move(candidate), last.fitted.cavities, {.fit_noise = true});
}

}  // namespace

absl::StatusOr<ClassCandidate> Refine(const Task& task, Candidate candidate) {
  const double noise = candidate.prior.noise.total();
  // Labels that were fitted exactly would otherwise start with sites of no weight at all.
  constexpr double kLeastFirstNoise = 0.1;
  Cavities guess{{candidate.held_out.mean, (candidate.held_out.variance.array() - noise).max(0)},
                 std::max(noise, kLeastFirstNoise)};
  const bool severe = candidate.severe();
  CURVEGP_ASSIGN_OR_RETURN(
      Run first, RunPropagation(task, std::move(candidate), std::move(guess), {.fit_noise = true}));
  // A prior mean that has seen the labels leaves the sites nothing to say.
  if (severe || first.loss() < kSmallestGain) return std::move(first.fitted);
  absl::StatusOr<Run> second = SearchOnSites(task, first);
  const bool better = second.ok() && second->loss() < first.loss() - kSmallestGain;
  return std::move(better ? second->fitted : first.fitted);
}

absl::StatusOr<ClassCandidate> Recondition(const Task& task, const ClassCandidate& fitted) {
  Cavities guess{PredictLatent(fitted.member, task.layout, task.inputs),
                 fitted.cavities.noise_variance};
  PropagationOptions options;
  if (task.targets.size() >= kManyRows) options.most_sweeps = kSweepsOfManyRows;
  CURVEGP_ASSIGN_OR_RETURN(Run run,
                           RunPropagation(task, fitted.candidate, std::move(guess), options));
  return std::move(run.fitted);
}

Vector CrossFitMargins(const Task& task, const ClassCandidate& fitted) {
  const std::vector<Fold> folds = MakeFolds(task.groups, kRefits);
  const Recipe afresh{fitted.candidate.recipe.family, fitted.candidate.recipe.steps};
  const auto refit = [&](const RowList& rows) -> absl::StatusOr<ClassCandidate> {
    const Task part = task.Only(rows);
    if (rows.size() < kMinTrainingSamples || part.targets.minCoeff() == part.targets.maxCoeff()) {
      return InvalidArgument("too few rows");
    }
    CURVEGP_ASSIGN_OR_RETURN(Candidate candidate, FitCandidate(part, afresh));
    CURVEGP_ASSIGN_OR_RETURN(const ClassCandidate refined, Refine(part, std::move(candidate)));
    return Recondition(task, refined);
  };
  Vector margins = fitted.margins;
  tbb::parallel_for(size_t{0}, folds.size(), [&](size_t k) {
    // A fold that cannot be fitted keeps the closed form.
    const absl::StatusOr<ClassCandidate> refitted = refit(folds[k].training);
    if (refitted.ok()) margins(folds[k].test) = refitted->margins(folds[k].test);
  });
  return margins;
}

Marginals PredictLatent(const Member& member, const Layout& layout, const Matrix& inputs) {
  Marginals latent{Vector(inputs.cols()), Vector(inputs.cols())};
  tbb::parallel_for(Index{0}, inputs.cols(), kBlockRows, [&](Index first) {
    const Index count = std::min(kBlockRows, inputs.cols() - first);
    const Marginals block = member.Predict(layout, inputs.middleCols(first, count));
    latent.mean.segment(first, count) = block.mean;
    latent.variance.segment(first, count) = block.variance;
  });
  return latent;
}

}  // namespace curvegp
