#include "curvegp/core/analysis/evaluate.h"

#include <algorithm>

#include "curvegp/core/analysis/scorer.h"
#include "curvegp/core/dataset/training_set.h"
#include "curvegp/core/models/inference.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

using Scorers = std::vector<std::unique_ptr<Scorer>>;

Scorers ScorersFor(const Dataset& test) {
  Scorers scorers;
  for (const Target& target : test.targets) {
    scorers.push_back((target.kind() == TargetKind::kClass ? LabelScorer : EstimateScorer)(target));
  }
  return scorers;
}

absl::Status TestSample(const Model& model, const Dataset& test, size_t row, int fold,
                        const Scorers& scorers) {
  const auto known = [&](const Target& target) { return target.Known(row); };
  if (std::ranges::none_of(test.targets, known)) return absl::OkStatus();
  CURVEGP_ASSIGN_OR_RETURN(const Inference inference, Infer(model.parts(), test.samples[row]));
  for (size_t t = 0; t < scorers.size(); ++t) {
    if (!known(test.targets[t])) continue;
    CURVEGP_RETURN_IF_ERROR(
        scorers[t]->Add({row, fold, inference.novelties.front().outlier}, inference.latents[t]));
  }
  return absl::OkStatus();
}

absl::Status Test(const Model& model, const Dataset& training, const Dataset& test,
                  const RowList& rows, int fold, const Scorers& scorers) {
  for (size_t t = 0; t < scorers.size(); ++t) {
    CURVEGP_RETURN_IF_ERROR(scorers[t]->StartFold(model.parts().targets[t], model.info().targets[t],
                                                  training.targets[t]));
  }
  for (const Index row : rows) {
    const absl::Status status = TestSample(model, test, row, fold, scorers);
    if (!status.ok()) return Within(fmt::format("sample \"{}\"", test.samples[row].id), status);
  }
  return absl::OkStatus();
}

absl::StatusOr<Evaluation> Conclude(const Scorers& scorers, Evaluation evaluation) {
  for (const auto& scorer : scorers) CURVEGP_RETURN_IF_ERROR(scorer->Conclude(evaluation));
  return evaluation;
}

// Empty if `all` is.
template <typename Value>
std::vector<Value> Subset(const std::vector<Value>& all, const RowList& rows) {
  std::vector<Value> subset;
  if (all.empty()) return subset;
  for (const Index row : rows) subset.push_back(all[row]);
  return subset;
}

Dataset Subset(const Dataset& data, const RowList& rows) {
  Dataset subset{Subset(data.samples, rows), {}, Subset(data.groups, rows)};
  for (const Target& target : data.targets) {
    subset.targets.push_back(
        {target.name, Subset(target.values, rows), target.classes, Subset(target.curves, rows)});
  }
  return subset;
}

}  // namespace

absl::StatusOr<Evaluation> CrossValidate(const Dataset& data, const TrainOptions& options,
                                         int folds) {
  if (folds < 0 || folds == 1) return InvalidArgument("{} folds are too few to validate", folds);
  Evaluation evaluation;
  CURVEGP_ASSIGN_OR_RETURN(const TrainingSet table,
                           Tabulate(data,
                                    {options.curves, options.covariates, options.ranges,
                                     options.transform, options.bounds},
                                    evaluation.notes));
  // Every fold must read the points that all samples have, not just its own training samples.
  TrainOptions each = options;
  each.ranges.bounds.clear();
  for (const Axis& axis : table.layout.axes()) {
    const std::span<const double> used = axis.definition().used.positions();
    each.ranges.bounds[axis.name()] = {used.front(), used.back()};
  }

  std::vector<Fold> splits = MakeFolds(table.groups, folds > 0 ? folds : std::ssize(table.groups));
  evaluation.folds = static_cast<int>(splits.size());
  const Scorers scorers = ScorersFor(data);
  for (int k = 0; k < evaluation.folds; ++k) {
    for (Index& row : splits[k].training) row = table.sources[row];
    const Dataset training = Subset(data, splits[k].training);
    each.progress = [&](double share) {
      if (options.progress) options.progress((k + share) / evaluation.folds);
    };
    const absl::StatusOr<Trained> trained = Train(training, each);
    if (!trained.ok()) return Within(fmt::format("fold {}", k + 1), trained.status());
    for (Index& row : splits[k].test) row = table.sources[row];
    // The table has read them all, so only one that misses this fold's axes can fail.
    const size_t beyond = std::erase_if(splits[k].test, [&](Index row) {
      return !trained->model.parts().layout.ReadingsOf(data.samples[row]).ok();
    });
    if (beyond > 0) {
      evaluation.notes.push_back(fmt::format(
          "fold {} leaves {} rows untested, as no others reach their range", k + 1, beyond));
    }
    CURVEGP_RETURN_IF_ERROR(Test(trained->model, training, data, splits[k].test, k + 1, scorers));
  }
  return Conclude(scorers, std::move(evaluation));
}

absl::StatusOr<Evaluation> TrainAndTest(const Dataset& training, const Dataset& test,
                                        const TrainOptions& options) {
  const auto complete = [&](const Target& target) { return target.size() == test.samples.size(); };
  if (!std::ranges::equal(training.targets, test.targets, {}, &Target::name, &Target::name) ||
      !std::ranges::equal(training.targets, test.targets, {}, &Target::kind, &Target::kind) ||
      !std::ranges::all_of(test.targets, complete)) {
    return InvalidArgument("the test set needs the same targets, with an entry for each sample");
  }
  CURVEGP_ASSIGN_OR_RETURN(Trained trained, Train(training, options));
  const Scorers scorers = ScorersFor(test);
  RowList rows = AllRows(std::ssize(test.samples));
  const size_t blank =
      std::erase_if(rows, [&](Index row) { return !HasPoints(test.samples[row]); });
  if (blank > 0) {
    trained.notes.push_back(fmt::format("{} test rows have no curve and are left out", blank));
  }
  CURVEGP_RETURN_IF_ERROR(Test(trained.model, training, test, rows, 1, scorers));
  return Conclude(scorers, {.notes = std::move(trained.notes)});
}

}  // namespace curvegp
