#include "curvegp/core/training/number_training.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/spread.h"
#include "curvegp/core/status.h"
#include "curvegp/core/training/gaussian_likelihood.h"
#include "curvegp/core/training/imputation_variance.h"
#include "curvegp/core/training/student_t.h"

namespace curvegp {
namespace {

constexpr size_t kMostSuspectsNamed = 20;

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
double Rmse(const OutputCalibration& output, const Marginals& predicted, const Vector& references) {
  double squares = 0;
  for (Index i = 0; i < references.size(); ++i) {
    const Estimate estimate = output.Summarize({predicted.mean[i], predicted.variance[i]}, 0);
    squares += std::pow(estimate.mean - references[i], 2);
  }
  return std::sqrt(squares / static_cast<double>(references.size()));
}

// Counts the coverage over all rows, and keeps an even share of them and of the suspects.
void RecordHeldOut(const TrainingSet& set, const TrainingSet::Column& column,
                   const OutputCalibration& output, const GaussianLikelihood::Calibrated& fit,
                   TargetInfo& info) {
  const double half_width = output.calibration.HalfWidth(kDefaultLevel);
  const RowList shown = Subsample(AllRows(column.values.size()), kMostHeldOut);
  const RowList suspects = Subsample(fit.suspects, kMostHeldOut);
  double inside = 0;
  for (Index i = 0; i < column.values.size(); ++i) {
    const double reference = column.values[i];
    const PredictiveMoments moments{fit.average.mean[i], fit.average.variance[i]};
    const Estimate estimate = output.Summarize(moments, half_width);
    inside += estimate.lower <= reference && reference <= estimate.upper;
    if (!std::ranges::binary_search(shown, i) && !std::ranges::binary_search(suspects, i)) continue;
    info.held_out.push_back({set.ids[column.rows[i]], reference, estimate.mean, estimate.stddev,
                             estimate.lower, estimate.upper, output.Cdf(moments, reference),
                             std::ranges::binary_search(fit.suspects, i)});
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

  NumberModel model{{scale, fit.calibration}, ensemble.TakeMembers()};
  for (Member& member : model.members) member.noise_variance += fit.added_variance;
  const auto rmse = [&](const OutOfFold& predicted) {
    return Rmse(model.output, predicted, column.values);
  };
  TargetInfo info{.name = column.name,
                  .transform = std::string(scale.transform.name()),
                  .method = DescribeMethod(ensemble.task, "error", "intervals"),
                  .samples = column.rows.size(),
                  .held_out_rmse = rmse(fit.average),
                  .candidates = ensemble.Describe(rmse)};
  RecordHeldOut(set, column, model.output, fit, info);
  return TrainedNumber{std::move(model), std::move(info), std::move(fit.average),
                       ensemble.Ranking()};
}

void NoteSuspects(const TargetInfo& info, const TrainContext& context) {
  std::vector<std::string> ids;
  for (const HeldOutSample& sample : info.held_out) {
    if (sample.suspect) ids.push_back(sample.id);
  }
  if (ids.empty()) return;
  const size_t count = ids.size();
  if (count > kMostSuspectsNamed) {
    ids.resize(kMostSuspectsNamed);
    ids.emplace_back("...");
  }
  context.notes().push_back(fmt::format(
      "\"{}\" is suspect in {}{} of {} rows, which disagree with their curves: id {}", info.name,
      count < kMostHeldOut ? "" : "at least ", count, info.samples, fmt::join(ids, ", ")));
}

absl::StatusOr<TrainedTarget> TrainNumber(const TrainingSet& set, const TrainingSet::Column& column,
                                          const SearchSpace& space, const TrainContext& context) {
  const SearchBudget budget(std::ssize(column.rows), context.options().solver);
  CURVEGP_ASSIGN_OR_RETURN(TrainedNumber number, FitNumber(set, column, space, budget, context));
  NoteSuspects(number.info, context);
  return TrainedTarget{{std::move(number.model)}, std::move(number.info)};
}

}  // namespace curvegp
