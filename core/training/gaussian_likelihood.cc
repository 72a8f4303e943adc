#include "curvegp/core/training/gaussian_likelihood.h"

#include <cmath>

#include "curvegp/core/curves/spread.h"
#include "curvegp/core/models/targets/latent_moments.h"
#include "curvegp/core/status.h"
#include "curvegp/core/training/held_out_error.h"
#include "curvegp/core/training/student_t.h"

namespace curvegp {
namespace {

// The same rows chose the finalists and their weights, so new samples do a little worse.
constexpr double kSelectionAllowance = 1.05;

}  // namespace

RowList GaussianLikelihood::Subsample(const Task& task, const RowList& rows, Index limit,
                                      bool whole_groups) const {
  return whole_groups ? SubsampleGroups(task.groups, rows, limit) : curvegp::Subsample(rows, limit);
}

std::vector<Fold> GaussianLikelihood::Folds(const Task& task, Index count) const {
  return MakeFolds(task.groups, count);
}

absl::StatusOr<FittedRecipe> GaussianLikelihood::Fit(const Task& task, const Recipe& recipe,
                                                     const Vector& start,
                                                     const TrainContext& context) const {
  return MaximizeEvidence(task, recipe, start, context);
}

absl::StatusOr<Likelihood::Inferred> GaussianLikelihood::Condition(const Task& task,
                                                                   const FittedRecipe& fitted,
                                                                   const Solver& solver) const {
  const NoiseVariances& noise = fitted.prior.noise;
  CURVEGP_ASSIGN_OR_RETURN(
      Conditioned conditioned,
      solver.Condition({task.targets, fitted.recipe.NoiseOf(task), noise}, task.groups));
  // A downweighted row is judged as the ordinary measurement that it claims to be.
  Vector& variance = conditioned.held_out.variance;
  variance = (variance - task.outlier_variance).cwiseMax(noise.total());
  return Inferred{std::move(conditioned.posterior), std::move(conditioned.held_out),
                  conditioned.negative_log_likelihood / static_cast<double>(task.size())};
}

double GaussianLikelihood::Loss(const Task& task, const Marginals& predicted) const {
  return std::log(RobustError(task.targets, predicted));
}

GaussianLikelihood::Calibrated GaussianLikelihood::Calibrate(const Ensemble& ensemble) {
  const Task& task = ensemble.task;
  std::vector<Marginals> parts;
  std::vector<double> weights;
  for (const Finalist& finalist : ensemble.finalists) {
    parts.push_back(finalist.out_of_fold);
    weights.push_back(finalist.weight);
  }
  OutOfFold average{Mix(parts, weights)};

  // A model is surest near its training curves, but a new specimen can look familiar and still
  // differ. The fewer specimens there were to show that, the more even the intervals are made.
  const Index groups = std::ssize(task.groups);
  const double added_variance =
      Quantile(average.variance, 0.5) * kGroupsForUnevenVariance / static_cast<double>(groups);
  average.variance.array() += added_variance;

  Disagreement disagreement = FindDisagreement(task, average);
  const Vector residuals = StandardizedResiduals(task.targets, average)(disagreement.credible);
  const double worth = EffectiveSize(residuals, RestrictGroups(task.groups, disagreement.credible));
  return {std::move(average), added_variance,
          FitCalibration(kSelectionAllowance * residuals, groups, worth), std::move(disagreement)};
}

}  // namespace curvegp
