#include "curvegp/core/models/train.h"

#include <algorithm>

#include "curvegp/core/dataset/wild_rows.h"
#include "curvegp/core/models/model_parts.h"
#include "curvegp/core/status.h"
#include "curvegp/core/training/target_training.h"
#include "curvegp/core/version.h"

namespace curvegp {
namespace {

constexpr Index kExamples = 12;

// A few samples' inputs, from the lowest value of the first target to the highest.
Matrix Examples(const TrainingSet& set) {
  const TrainingSet::Column& target = set.targets.front();
  RowList order = AllRows(target.values.size());
  std::ranges::stable_sort(order, {}, [&](Index i) { return target.values[i]; });
  RowList rows;
  for (const Index i : Subsample(order, kExamples)) rows.push_back(target.rows[i]);
  return set.inputs(Eigen::indexing::all, rows);
}

absl::StatusOr<TrainedTarget> TrainTarget(const TrainingSet& set, const TrainingSet::Column& column,
                                          const SearchSpace& space, const TrainContext& context) {
  if (context.options().solver == SolverKind::kExact && column.values.size() > kMaxExactSamples) {
    return InvalidArgument(
        "the exact solver takes up to {} samples, not {}. Leave the solver on auto.",
        kMaxExactSamples, column.values.size());
  }
  if (column.responses) return TrainCurve(set, column, space, context);
  return (column.classes.empty() ? TrainNumber : TrainClasses)(set, column, space, context);
}

void NoteOddRows(const TrainingSet& set, const NoveltyDetector& detector,
                 const TrainContext& context) {
  const std::vector<Novelty> novelties = JudgeRows(detector, set);
  const RowList odd =
      RowsWhere(set.inputs.cols(), [&](Index row) { return novelties[row].outlier; });
  if (odd.empty()) return;
  context.notes().push_back(
      fmt::format("{} of {} rows have odd curves, and new ones like them will be flagged: {}. "
                  "`curvegp check` says why.",
                  odd.size(), novelties.size(), ListIds(set, odd)));
}

void NoteWorth(const TargetInfo& info, const TrainContext& context) {
  if (info.classes.size() == 1) {
    context.notes().push_back(fmt::format(
        "\"{}\" has only the class \"{:.60}\", so the model is an identity test: a sample that is "
        "not of that class is flagged as an outlier",
        info.name, info.classes.front()));
  } else if (info.held_out_range && !info.held_out_range->beats_baseline) {
    context.notes().push_back(
        fmt::format("the model of \"{}\" is no better than always giving the {}", info.name,
                    info.classes.empty() ? "mean" : "commonest class"));
  }
}

absl::StatusOr<Model> TrainModel(const Dataset& data, const TrainContext& context) {
  const TrainOptions& options = context.options();
  CURVEGP_ASSIGN_OR_RETURN(const TrainingSet set,
                           Tabulate(data,
                                    {options.curves, options.covariates, options.ranges,
                                     options.transform, options.bounds},
                                    context.notes()));
  CURVEGP_RETURN_IF_ERROR(CheckCancelled(options.cancelled));
  CURVEGP_ASSIGN_OR_RETURN(const SearchSpace space, SearchSpace::For(set.layout, options));

  RowScores scores;
  ModelParts parts{.layout = set.layout,
                   .examples = Examples(set),
                   .distribution = set.curves.distribution,
                   .novelty = NoveltyDetector::Fit(set, AllRows(set.inputs.cols()), scores),
                   .targets = {},
                   .info = {.software_version = std::string(Version()), .seed = options.seed}};
  NoteOddRows(set, parts.novelty, context);
  const double targets = static_cast<double>(set.targets.size());
  for (const TrainingSet::Column& column : set.targets) {
    const double done = static_cast<double>(parts.targets.size());
    absl::StatusOr<TrainedTarget> target =
        TrainTarget(set, column, space, context.Step(done / targets, (done + 1) / targets));
    if (!target.ok()) return Within(fmt::format("target \"{}\"", column.name), target.status());
    NoteWorth(target->info, context);
    if (!target->scores.empty()) RaiseScores(std::move(target->scores), scores);
    parts.targets.push_back(std::move(target->model));
    parts.info.targets.push_back(std::move(target->info));
  }
  for (const auto& [row, score] : scores) parts.info.held_out_scores.push_back(score);
  return Assemble(std::move(parts));
}

}  // namespace

absl::StatusOr<Trained> Train(const Dataset& data, const TrainOptions& options) {
  absl::StatusOr<Model> model;
  const auto train = [&](const TrainContext& context) {
    return (model = TrainModel(data, context)).status();
  };
  CURVEGP_ASSIGN_OR_RETURN(std::vector<std::string> notes, TrainContext::Run(options, train));
  return Trained{*std::move(model), std::move(notes)};
}

}  // namespace curvegp
