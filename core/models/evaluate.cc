#include "curvegp/core/models/evaluate.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "curvegp/core/curves/spread.h"
#include "curvegp/core/models/assessment.h"
#include "curvegp/core/models/training/table.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// One target's test rows so far.
struct Tally {
  std::vector<Outcome> model;
  std::vector<Outcome> baseline;
};

Outcome PredictTheMean(const Target& training, Outcome outcome) {
  constexpr double kHalfWidth = 1.959963984540054;
  std::vector<double> values;
  for (const std::optional<double>& value : training.values) {
    if (value) values.push_back(*value);
  }
  const Spread spread = SpreadOfRows(AsVector(values).transpose());
  const double mean = spread.mean[0];
  const double stddev = spread.stddev[0];
  const double z = (outcome.reference - mean) / stddev;
  outcome.estimate = {mean, stddev, mean - kHalfWidth * stddev, mean + kHalfWidth * stddev};
  outcome.log_density = -z * z / 2 - std::log(stddev * std::sqrt(2 * std::numbers::pi));
  return outcome;
}

absl::Status Test(const Model& model, const Dataset& training, const Dataset& test, Index row,
                  int fold, std::vector<Tally>& tallies) {
  const ModelParts& parts = model.parts();
  const Sample& sample = test.samples[row];
  const absl::StatusOr<Assessment> assessment = Assess(parts, sample);
  if (!assessment.ok()) return Within(fmt::format("sample \"{}\"", sample.id), assessment.status());
  const bool outlier = assessment->novelty.outlier;
  for (size_t t = 0; t < tallies.size(); ++t) {
    const std::optional<double>& reference = test.targets[t].values[row];
    if (!reference) continue;
    const auto& number = std::get<NumberModel>(parts.targets[t].kind);
    const Readout& target = number.readout;
    const Belief belief = number.BeliefAt(assessment->beliefs[t], 0);
    const Outcome outcome{static_cast<size_t>(row),
                          fold,
                          *reference,
                          target.Summarize(belief, target.calibration.HalfWidth(kDefaultLevel)),
                          target.LogDensity(belief, *reference),
                          outlier};
    if (!std::isfinite(outcome.estimate.mean + outcome.estimate.upper + outcome.log_density)) {
      return InvalidArgument(
          "sample \"{}\" has no finite score: its curve is far from the others, or its \"{}\" is "
          "outside the transform's range",
          sample.id, test.targets[t].name);
    }
    tallies[t].model.push_back(outcome);
    tallies[t].baseline.push_back(PredictTheMean(training.targets[t], outcome));
  }
  return absl::OkStatus();
}

Metrics Measure(const std::vector<Outcome>& outcomes) {
  const auto mean_of = [&](const auto& term) {
    double sum = 0;
    for (const Outcome& outcome : outcomes) sum += term(outcome);
    return sum / static_cast<double>(outcomes.size());
  };
  const auto error = [](const Outcome& o) { return o.estimate.mean - o.reference; };
  const double center = mean_of([](const Outcome& o) { return o.reference; });
  const double variance =
      mean_of([&](const Outcome& o) { return std::pow(o.reference - center, 2); });
  const double squared_error = mean_of([&](const Outcome& o) { return error(o) * error(o); });
  const double count = static_cast<double>(outcomes.size());
  return {.rmse = std::sqrt(squared_error),
          .bias = mean_of(error),
          .r2 = 1 - squared_error / variance,
          .rpd = std::sqrt(variance * count / (count - 1) / squared_error),
          .coverage = mean_of([](const Outcome& o) {
            return o.estimate.lower <= o.reference && o.reference <= o.estimate.upper;
          }),
          .log_predictive_probability = mean_of([](const Outcome& o) { return o.log_density; })};
}

absl::StatusOr<Evaluation> Conclude(const Dataset& test, std::vector<Tally> tallies,
                                    Evaluation evaluation) {
  for (size_t t = 0; t < tallies.size(); ++t) {
    auto& [outcomes, baseline] = tallies[t];
    if (std::ranges::adjacent_find(outcomes, std::not_equal_to(), &Outcome::reference) ==
        outcomes.end()) {
      return InvalidArgument("the test samples need at least two different values of \"{}\"",
                             test.targets[t].name);
    }
    std::ranges::sort(outcomes, {}, &Outcome::sample);
    evaluation.targets.push_back(
        {test.targets[t].name, Measure(outcomes), Measure(baseline), outcomes});
  }
  return evaluation;
}

Dataset Subset(const Dataset& data, const RowList& rows) {
  Dataset subset;
  for (const Target& target : data.targets) subset.targets.push_back({target.name, {}});
  for (const Index row : rows) {
    subset.samples.push_back(data.samples[row]);
    if (!data.groups.empty()) subset.groups.push_back(data.groups[row]);
    for (size_t t = 0; t < data.targets.size(); ++t) {
      subset.targets[t].values.push_back(data.targets[t].values[row]);
    }
  }
  return subset;
}

}  // namespace

absl::StatusOr<Evaluation> CrossValidate(const Dataset& data, const TrainOptions& options,
                                         int folds) {
  if (folds < 0 || folds == 1) return InvalidArgument("{} folds are too few to validate", folds);
  Evaluation evaluation;
  CURVEGP_ASSIGN_OR_RETURN(const TrainingTable table, Tabulate(data, options, evaluation.notes));
  // Every fold must read the points that all samples have, not just its own training samples.
  TrainOptions each = options;
  each.ranges.bounds.clear();
  for (const Axis& axis : table.layout.axes()) {
    const std::span<const double> used = axis.definition().used.positions();
    each.ranges.bounds[axis.name()] = {used.front(), used.back()};
  }

  std::vector<Fold> splits = MakeFolds(table.groups, folds > 0 ? folds : std::ssize(table.groups));
  evaluation.folds = static_cast<int>(splits.size());
  std::vector<Tally> tallies(data.targets.size());
  for (int k = 0; k < evaluation.folds; ++k) {
    for (Index& row : splits[k].training) row = table.sources[row];
    const Dataset training = Subset(data, splits[k].training);
    each.progress = [&](double share) {
      if (options.progress) options.progress((k + share) / evaluation.folds);
    };
    const absl::StatusOr<Trained> trained = Train(training, each);
    if (!trained.ok()) return Within(fmt::format("fold {}", k + 1), trained.status());
    for (const Index row : splits[k].test) {
      CURVEGP_RETURN_IF_ERROR(
          Test(trained->model, training, data, table.sources[row], k + 1, tallies));
    }
  }
  return Conclude(data, std::move(tallies), std::move(evaluation));
}

absl::StatusOr<Evaluation> TrainAndTest(const Dataset& training, const Dataset& test,
                                        const TrainOptions& options) {
  const auto complete = [&](const Target& target) {
    return target.values.size() == test.samples.size();
  };
  if (!std::ranges::equal(training.targets, test.targets, {}, &Target::name, &Target::name) ||
      !std::ranges::all_of(test.targets, complete)) {
    return InvalidArgument("the test set needs the same targets, with an entry for each sample");
  }
  CURVEGP_ASSIGN_OR_RETURN(Trained trained, Train(training, options));
  std::vector<Tally> tallies(test.targets.size());
  for (Index row = 0; row < std::ssize(test.samples); ++row) {
    const auto known = [&](const Target& target) { return target.values[row].has_value(); };
    if (std::ranges::none_of(test.targets, known)) continue;
    CURVEGP_RETURN_IF_ERROR(Test(trained.model, training, test, row, 1, tallies));
  }
  return Conclude(test, std::move(tallies), {.notes = std::move(trained.notes)});
}

}  // namespace curvegp
