#include "curvegp/core/training/number_training.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/spread.h"
#include "curvegp/core/dataset/wild_rows.h"
#include "curvegp/core/models/verdict/limits.h"
#include "curvegp/core/status.h"
#include "curvegp/core/training/gaussian_likelihood.h"
#include "curvegp/core/training/held_out_error.h"
#include "curvegp/core/training/imputation_variance.h"
#include "curvegp/core/training/student_t.h"

namespace curvegp {
namespace {

// The mean and standard deviation after winsorising, so that a wild value does not set the scale
// to which the hyperparameters' priors refer.
TargetScale RobustScale(const TrainingSet::Column& column) {
  constexpr double kWinsorizingLimit = 8;
  const Vector& values = column.transformed;
  const double median = Quantile(values, 0.5);
  const double limit = kWinsorizingLimit * Quantile((values.array() - median).abs(), 0.8);
  Spread spread =
      SpreadOfRows(values.cwiseMax(median - limit).cwiseMin(median + limit).transpose());
  // Nearly all values are the same, so the few others are the signal.
  if (spread.stddev[0] == 0) spread = SpreadOfRows(values.transpose());
  return {column.transform, spread.mean[0], spread.stddev[0]};
}

// Of the mean that `predict` states, which under a transform is not the median.
Vector SquaredErrors(const OutputCalibration& output, const Marginals& predicted,
                     const Vector& references) {
  return Vector::NullaryExpr(references.size(), [&](Index i) {
    const Estimate estimate = output.Summarize({predicted.mean[i], predicted.variance[i]}, 0);
    return std::pow(estimate.mean - references[i], 2);
  });
}

ErrorRange RangeOf(const Vector& squares, const Vector& references, const RowList& credible,
                   const Groups& groups) {
  // A blunder would outweigh all that the model gains on the other rows.
  const Vector believed = references(credible);
  Vector gains = Vector::Zero(squares.size());
  gains(credible) = (believed.array() - believed.mean()).square().matrix() - squares(credible);
  return RangeOfError(TargetKind::kNumber, squares, gains, groups);
}

TargetLimits LimitsOf(const Task& task, const GaussianLikelihood::Calibrated& fit,
                      double noise_variance) {
  const RowList& credible = fit.disagreement.credible;
  Matrix values(credible.size(), 2);
  values << task.targets(credible), fit.average.mean(credible);
  TargetLimits limits = TargetLimits::Around(values, std::ssize(task.groups));
  // The members' own noise may differ from what cross-fitting found.
  limits.variance = std::max(VarianceLimit(fit.average.variance) - noise_variance, noise_variance);
  return limits;
}

// Counts the coverage over all rows, and keeps an even share of them and of the suspects.
void RecordHeldOut(const TrainingSet& set, const TrainingSet::Column& column,
                   const OutputCalibration& output, const GaussianLikelihood::Calibrated& fit,
                   TargetInfo& info) {
  const double half_width = output.calibration.HalfWidth(kDefaultLevel);
  const RowList shown = Subsample(AllRows(column.values.size()), kMostHeldOut);
  const RowList suspects = Subsample(fit.disagreement.suspects, kMostHeldOut);
  double inside = 0;
  for (Index i = 0; i < column.values.size(); ++i) {
    const double reference = column.values[i];
    const PredictiveMoments moments{fit.average.mean[i], fit.average.variance[i]};
    const Estimate estimate = output.Summarize(moments, half_width);
    inside += estimate.lower <= reference && reference <= estimate.upper;
    if (!std::ranges::binary_search(shown, i) && !std::ranges::binary_search(suspects, i)) continue;
    info.held_out.push_back({set.ids[column.rows[i]], reference, estimate.mean, estimate.stddev,
                             estimate.lower, estimate.upper, output.Cdf(moments, reference),
                             std::ranges::binary_search(fit.disagreement.suspects, i)});
  }
  info.held_out_coverage = inside / static_cast<double>(column.values.size());
}

}  // namespace

absl::StatusOr<TrainedNumber> FitNumber(const TrainingSet& set, const TrainingSet::Column& column,
                                        const SearchSpace& space, const SearchBudget& budget,
                                        const TrainContext& context) {
  const TargetScale scale = RobustScale(column);
  CURVEGP_ASSIGN_OR_RETURN(
      Task task,
      Task::Of(set, column.rows, (column.transformed.array() - scale.center) / scale.scale));
  CURVEGP_ASSIGN_OR_RETURN(
      task.imputation_variance,
      ImputationVariance(task, set.curves, column.rows, space, budget, context.Step(0, 0)));
  CURVEGP_ASSIGN_OR_RETURN(Ensemble ensemble, FitEnsemble(std::move(task), GaussianLikelihood(),
                                                          space, budget, context));
  GaussianLikelihood::Calibrated fit = GaussianLikelihood::Calibrate(ensemble);

  NumberModel model{{scale, fit.calibration, column.bounds}, ensemble.TakeMembers()};
  for (Member& member : model.members) member.noise_variance += fit.added_variance;
  const auto rmse = [&](const OutOfFold& predicted) {
    return std::sqrt(SquaredErrors(model.output, predicted, column.values).mean());
  };
  const Vector squares = SquaredErrors(model.output, fit.average, column.values);
  TargetInfo info{.name = column.name,
                  .transform = std::string(scale.transform.name()),
                  .method = DescribeMethod(ensemble.task, "error", "intervals"),
                  .samples = column.rows.size(),
                  .held_out_rmse = std::sqrt(squares.mean()),
                  .held_out_range = RangeOf(squares, column.values, fit.disagreement.credible,
                                            ensemble.task.groups),
                  .candidates = ensemble.Describe(rmse)};
  RecordHeldOut(set, column, model.output, fit, info);
  TargetLimits limits = LimitsOf(ensemble.task, fit, model.NoiseVariance());
  Disagreement& found = fit.disagreement;
  for (RowList* rows : {&found.suspects, &found.shifted, &found.credible}) {
    for (Index& row : *rows) row = column.rows[row];
  }
  return TrainedNumber{std::move(model), std::move(info),        std::move(limits),
                       std::move(found), std::move(fit.average), ensemble.Ranking()};
}

void NoteDisagreement(const TrainingSet& set, const TrainedNumber& number,
                      const TrainContext& context) {
  const TargetInfo& info = number.info;
  if (const RowList& rows = number.disagreement.suspects; !rows.empty()) {
    context.notes().push_back(
        fmt::format("\"{}\" is suspect in {} of {} rows, which disagree with their curves: {}",
                    info.name, rows.size(), info.samples, ListIds(set, rows)));
  }
  if (const RowList& rows = number.disagreement.shifted; !rows.empty()) {
    context.notes().push_back(fmt::format(
        "\"{}\" is off in {} of {} rows together, as after a change of specimen, batch or method, "
        "and the intervals allow for that: {}",
        info.name, rows.size(), info.samples, ListIds(set, rows)));
  }
}

absl::StatusOr<TrainedTarget> TrainNumber(const TrainingSet& set, const TrainingSet::Column& column,
                                          const SearchSpace& space, const TrainContext& context) {
  const SearchBudget budget(std::ssize(column.rows), context.options().solver);
  CURVEGP_ASSIGN_OR_RETURN(TrainedNumber number, FitNumber(set, column, space, budget, context));
  NoteDisagreement(set, number, context);
  return TrainedTarget{{std::move(number.model), std::move(number.limits)}, std::move(number.info)};
}

}  // namespace curvegp
