#include "curvegp/core/training/probit_likelihood.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "curvegp/core/gp/probit.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// The priors of Platt scaling are centred on the logistic curve that is closest to the probit. The
// slope cannot be negative: holding a row out shifts the base rate against it, which would
// otherwise pass for a signal.
constexpr Parameter kPlattPriors[] = {{.start = 1.7, .lower = 0, .prior_stddev = 1},
                                      {.start = 0, .prior_stddev = 0.5}};

// EP starts from a regression on the labels with this noise variance. With none, the sites of
// labels that are fitted exactly would start with no weight at all.
constexpr double kRegressionNoise = 0.1;
// EP stops once a sweep changes the sites by less than this share.
constexpr double kSiteTolerance = 0.1;

struct PlattFit {
  PlattScaling platt;
  // In nats per row.
  double loss = 0;
};

// A side that lies in one group is never seen while it is held out, so its margins say nothing.
bool BothSidesSpanGroups(const Task& task) {
  return std::ranges::all_of(std::array{1.0, -1.0}, [&](double side) {
    const RowList rows = RowsWhere(task.size(), [&](Index i) { return task.targets[i] == side; });
    return RestrictGroups(task.groups, rows).size() > 1;
  });
}

// Logistic regression on the margins, with each group counting as one row. Each label is taken to
// be wrong with probability `smoothing`.
PlattFit FitPlatt(const Task& task, const Vector& margins, double smoothing) {
  const double weight = task.GroupsPerRow();
  const auto loss = [&](const Vector& point, Vector& gradient) -> absl::StatusOr<double> {
    const PlattScaling platt{point[0], point[1]};
    double sum = 0;
    gradient = Vector::Zero(2);
    for (Index i = 0; i < margins.size(); ++i) {
      const double own = platt.Probability(margins[i], task.targets[i]);
      const double other = platt.Probability(margins[i], -task.targets[i]);
      sum -= weight * std::lerp(std::log(own), std::log(other), smoothing);
      gradient -= weight * task.targets[i] * (other - smoothing) * Eigen::Vector2d(margins[i], 1);
    }
    return sum;
  };
  Vector unused;
  Minimum best{Starts(kPlattPriors), *loss(Starts(kPlattPriors), unused)};
  if (BothSidesSpanGroups(task)) best = Minimize(loss, kPlattPriors, {}).value_or(best);
  return {{best.point[0], best.point[1]}, best.value / static_cast<double>(task.groups.size())};
}

absl::StatusOr<Propagation> RunPropagation(const Task& task, const Solver& solver, double noise,
                                           bool fit_noise) {
  CURVEGP_ASSIGN_OR_RETURN(
      Conditioned regression,
      solver.Condition({task.targets, {Vector::Ones(task.size())}, {kRegressionNoise}},
                       task.groups));
  Marginals& latent = regression.held_out;
  latent.variance = (latent.variance.array() - kRegressionNoise).max(0);
  return Propagate(solver, task.targets, task.groups, {std::move(latent), noise},
                   {.fit_noise = fit_noise, .tolerance = kSiteTolerance});
}

}  // namespace

// The rarer side gets up to half of the rows, as it limits what can be learned. That matters
// more than keeping groups whole.
RowList ProbitLikelihood::Subsample(const Task& task, const RowList& rows, Index limit,
                                    bool /*whole_groups*/) const {
  RowList rare;
  RowList common;
  for (const Index row : rows) (task.targets[row] > 0 ? rare : common).push_back(row);
  if (rare.size() > common.size()) std::swap(rare, common);
  rare = curvegp::Subsample(rare, limit / 2);
  RowList kept;
  std::ranges::merge(rare, curvegp::Subsample(common, limit - std::ssize(rare)),
                     std::back_inserter(kept));
  return kept;
}

// Stratified, or a file that cycles through its classes could put one of them into a single fold.
std::vector<Fold> ProbitLikelihood::Folds(const Task& task, Index count) const {
  Groups groups = task.groups;
  std::stable_partition(groups.begin(), groups.end(),
                        [&](const RowList& g) { return task.targets[g[0]] > 0; });
  return MakeFolds(groups, count);
}

// The kernel is fitted by regression on the labels. Only its ratio to the noise matters to a
// probit, so EP then fits the noise.
absl::StatusOr<FittedRecipe> ProbitLikelihood::Fit(const Task& task, const Recipe& recipe,
                                                   const Vector& start,
                                                   const TrainContext& context) const {
  CURVEGP_ASSIGN_OR_RETURN(FittedRecipe fitted, MaximizeEvidence(task, recipe, start, context));
  CURVEGP_ASSIGN_OR_RETURN(const auto solver, fitted.MakeSolver(task, {}, context));
  CURVEGP_ASSIGN_OR_RETURN(
      const Propagation propagation,
      RunPropagation(task, *solver, std::max(kRegressionNoise, fitted.prior.noise.total()), true));
  fitted.prior.noise = propagation.sites.variances;
  return fitted;
}

absl::StatusOr<Likelihood::Inferred> ProbitLikelihood::Condition(const Task& task,
                                                                 const FittedRecipe& fitted,
                                                                 const Solver& solver) const {
  const double noise = fitted.prior.noise.total();
  CURVEGP_ASSIGN_OR_RETURN(Propagation done, RunPropagation(task, solver, noise, false));
  done.held_out.variance.array() += noise;
  const Vector margins = Margins(done.held_out, 0);
  if (!margins.allFinite()) return InvalidArgument("expectation propagation diverged");
  return Inferred{std::move(done.posterior), std::move(done.held_out),
                  ProbitLoss(task.targets, margins) / static_cast<double>(task.size())};
}

double ProbitLikelihood::Loss(const Task& task, const Marginals& predicted) const {
  return FitPlatt(task, Margins(predicted, 0), 0).loss;
}

ProbitLikelihood::Calibrated ProbitLikelihood::Calibrate(const Ensemble& ensemble) {
  const Task& task = ensemble.task;
  Vector margins = Vector::Zero(task.size());
  for (const Finalist& finalist : ensemble.finalists) {
    margins += finalist.weight * Margins(finalist.out_of_fold, 0);
  }
  // The same rows chose the members, so new samples may show a mistake that these did not. Labels
  // are smoothed by that one mistake, or by less if the rows had hardly a close call. The extra
  // groups keep it from swamping a handful of real ones.
  constexpr double kExtraGroups = 8;
  const double mistakes = std::min(1.0, task.GroupsPerRow() * ProbitLoss(task.targets, margins));
  const double smoothing = mistakes / (static_cast<double>(task.groups.size()) + kExtraGroups);
  return {margins, FitPlatt(task, margins, smoothing).platt};
}

}  // namespace curvegp
