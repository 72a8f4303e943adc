#include "curvegp/core/training/number_training.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/spread.h"
#include "curvegp/core/status.h"
#include "curvegp/core/training/imputation_variance.h"
#include "curvegp/core/training/selection.h"
#include "curvegp/core/training/suspects.h"
#include "curvegp/core/training/weighing.h"

namespace curvegp {
namespace {

constexpr size_t kMostSuspectsNamed = 20;
// The held-out rows also chose the weights and the suspects, so new samples do a little worse.
constexpr double kSelectionAllowance = 1.05;

double HeldOutRmse(const Marginals& held_out, const TargetScale& scale, const Vector& references) {
  const Vector medians = held_out.mean.unaryExpr([&](double mean) { return scale.ToTarget(mean); });
  return std::sqrt((medians - references).cwiseAbs2().mean());
}

// A model is surest near its training curves, but a new specimen can look familiar and still
// differ. The fewer specimens there were to show that, the more even the intervals are made.
double EvenVariance(const Task& task, const Marginals& held_out) {
  constexpr double kGroupsForHalfTrust = 15;
  return Quantile(held_out.variance, 0.5) * kGroupsForHalfTrust /
         static_cast<double>(task.groups.size());
}

// Keeps an even share of the rows, and as many of the suspects.
void Validate(const TrainingSet& table, const RowList& rows, const Vector& references,
              const Vector& inflation, TrainedNumber& number) {
  const OutputCalibration& output = number.model.output;
  const double half_width = output.calibration.HalfWidth(kDefaultLevel);
  const RowList shown = Subsample(AllRows(references.size()), kMostHeldOut);
  RowList suspects = AllRows(references.size());
  std::erase_if(suspects, [&](Index i) { return inflation[i] == 1; });
  suspects = Subsample(suspects, kMostHeldOut);
  double inside = 0;
  for (Index i = 0; i < references.size(); ++i) {
    const PredictiveMoments moments{number.held_out.mean[i], number.held_out.variance[i]};
    const Estimate estimate = output.Summarize(moments, half_width);
    inside += estimate.lower <= references[i] && references[i] <= estimate.upper;
    if (!std::ranges::binary_search(shown, i) && !std::ranges::binary_search(suspects, i)) continue;
    number.info.held_out.push_back({table.ids[rows[i]], references[i], estimate.mean,
                                    estimate.stddev, estimate.lower, estimate.upper,
                                    output.Cdf(moments, references[i]), inflation[i] > 1});
  }
  number.info.held_out_coverage = inside / static_cast<double>(references.size());
}

}  // namespace

absl::StatusOr<TrainedNumber> FitNumber(const TrainingSet& table, const TrainingSet::Column& column,
                                        const Plan& plan,
                                        const std::function<void(double)>& progress) {
  const Standardization standard = RobustStandardization(column.transformed);
  const TargetScale scale{column.transform, standard.center, standard.scale};
  CURVEGP_ASSIGN_OR_RETURN(
      Task task, MakeTask(table, column.rows,
                          (column.transformed.array() - scale.center) / scale.scale, plan));
  CURVEGP_ASSIGN_OR_RETURN(task.imputation_variance,
                           ImputationVariance(task, plan, table.curves, column.rows));
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<Candidate> candidates, Select(task, plan, progress));
  Marginals held_out = AverageHeldOut(candidates);
  const double even_variance = EvenVariance(task, held_out);
  held_out.variance.array() += even_variance;
  const Calibration calibration = Calibration::Fit(
      kSelectionAllowance * WithoutBlunders(Standardized(task.targets, held_out), task.inflation),
      std::ssize(task.groups));

  TrainedNumber number{.model = {{scale, calibration}, {}},
                       .info = {.name = column.name,
                                .transform = std::string(scale.transform.name()),
                                .method = DescribeWeighing(task),
                                .samples = column.rows.size(),
                                .held_out_rmse = HeldOutRmse(held_out, scale, column.values)},
                       .held_out = held_out};
  for (const Candidate& candidate : candidates) {
    number.info.candidates.push_back(
        Describe(candidate, HeldOutRmse(candidate.held_out, scale, column.values)));
    if (candidate.weight == 0) continue;
    CURVEGP_ASSIGN_OR_RETURN(Member member, MakeMember(task, candidate));
    member.noise_variance += even_variance;
    number.model.members.push_back(std::move(member));
  }
  Validate(table, column.rows, column.values, task.inflation, number);
  return number;
}

void NoteSuspects(const TargetInfo& info, std::vector<std::string>& notes) {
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
  notes.push_back(
      fmt::format("\"{}\" is suspect in {}{} of {} rows, which disagree with their curves and "
                  "count less: id {}",
                  info.name, count < kMostHeldOut ? "" : "at least ", count, info.samples,
                  fmt::join(ids, ", ")));
}

absl::StatusOr<TrainedTarget> TrainNumber(const TrainingSet& table,
                                          const TrainingSet::Column& column, const Plan& plan,
                                          const std::function<void(double)>& progress,
                                          std::vector<std::string>& notes) {
  const auto [entries, rows] = Distinct(table, column);
  const TrainingSet::Column distinct{column.name, rows, column.transform, column.values(entries),
                                     column.transformed(entries)};
  CURVEGP_ASSIGN_OR_RETURN(TrainedNumber number, FitNumber(table, distinct, plan, progress));
  NoteSuspects(number.info, notes);
  return TrainedTarget{{std::move(number.model)}, std::move(number.info)};
}

}  // namespace curvegp
