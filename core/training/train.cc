#include "curvegp/core/models/train.h"

#include <algorithm>

#include "curvegp/core/dataset/folds.h"
#include "curvegp/core/dataset/training_set.h"
#include "curvegp/core/models/model_parts.h"
#include "curvegp/core/status.h"
#include "curvegp/core/training/class_training.h"
#include "curvegp/core/training/curve_training.h"
#include "curvegp/core/training/number_training.h"
#include "curvegp/core/training/plan.h"
#include "curvegp/core/version.h"

namespace curvegp {
namespace {

constexpr Index kExamples = 12;

// From the lowest value of the first target to the highest.
Matrix Examples(const TrainingSet& table) {
  const TrainingSet::Column& target = table.targets.front();
  RowList order = AllRows(target.values.size());
  std::ranges::stable_sort(order, {}, [&](Index i) { return target.values[i]; });
  RowList rows;
  for (const Index i : Subsample(order, kExamples)) rows.push_back(target.rows[i]);
  return table.inputs(Eigen::all, rows);
}

absl::StatusOr<TrainedTarget> TrainTarget(const TrainingSet& table,
                                          const TrainingSet::Column& column, const Plan& plan,
                                          const std::function<void(double)>& progress,
                                          std::vector<std::string>& notes) {
  if (column.responses) return TrainCurve(table, column, *column.responses, plan, progress, notes);
  return (column.classes.empty() ? TrainNumber : TrainClasses)(table, column, plan, progress,
                                                               notes);
}

}  // namespace

absl::StatusOr<Trained> Train(const Dataset& data, const TrainOptions& options) {
  std::vector<std::string> notes;
  CURVEGP_ASSIGN_OR_RETURN(
      const TrainingSet table,
      Tabulate(data, {options.curves, options.covariates, options.ranges, options.transform},
               notes));
  CURVEGP_ASSIGN_OR_RETURN(const Plan plan, MakePlan(table.layout, options));

  ModelParts parts{
      .layout = table.layout,
      .examples = Examples(table),
      .distribution = table.curves.distribution,
      .novelty = NoveltyDetector::Fit(table.layout, table.curves.distribution, table.inputs,
                                      table.curves.smoothing_residuals, table.groups),
      .targets = {},
      .info = {.software_version = std::string(Version()), .seed = options.seed}};
  const double targets = static_cast<double>(table.targets.size());
  for (const TrainingSet::Column& column : table.targets) {
    const double done = static_cast<double>(parts.targets.size());
    const auto progress = [&](double share) {
      if (options.progress) options.progress((done + share) / targets);
    };
    absl::StatusOr<TrainedTarget> target = TrainTarget(table, column, plan, progress, notes);
    if (!target.ok()) return Within(fmt::format("target \"{}\"", column.name), target.status());
    parts.targets.push_back(std::move(target->model));
    parts.info.targets.push_back(std::move(target->info));
  }
  return Trained{Assemble(std::move(parts)), std::move(notes)};
}

}  // namespace curvegp
