#include "curvegp/client/cli/evaluation_output.h"

#include "curvegp/client/cli/printable.h"
#include "curvegp/core/formats/csv_writer.h"
#include "curvegp/core/status.h"
#include "fmt/ranges.h"
#include "nlohmann/json.hpp"

namespace curvegp::cli {
namespace {

using Json = nlohmann::ordered_json;

template <typename Kind>
struct Measure {
  const char* key;
  const char* label;
  double Kind::*value;
};

constexpr Measure<Metrics> kMeasures[] = {
    {"rmse", "RMSE", &Metrics::rmse},
    {"bias", "bias", &Metrics::bias},
    {"r2", "R2", &Metrics::r2},
    {"rpd", "RPD", &Metrics::rpd},
    {"coverage", "coverage of the 95% interval", &Metrics::coverage},
    {"width", "mean width of the interval", &Metrics::width},
    {"flagged", "share flagged as outliers", &Metrics::flagged},
    {"log_predictive_probability", "log predictive probability",
     &Metrics::log_predictive_probability},
};

constexpr Measure<ClassMetrics> kClassMeasures[] = {
    {"error_rate", "error rate", &ClassMetrics::error_rate},
    {"confidence", "mean stated probability", &ClassMetrics::confidence},
    {"flagged", "share flagged as outliers", &ClassMetrics::flagged},
    {"log_predictive_probability", "log predictive probability",
     &ClassMetrics::log_predictive_probability},
};

void PrintMeasures(const auto& target, const auto& measures, int folds, const char* baseline) {
  fmt::print("{}: {} samples, {}\n", Printable(target.name), target.samples,
             folds > 1 ? fmt::format("{} folds", folds) : "test set");
  fmt::print("  {:<30}{:>12}{:>16}\n", "", "model", baseline);
  for (const auto& measure : measures) {
    fmt::print("  {:<30}{:>12.4g}{:>16.4g}\n", measure.label, target.model.*measure.value,
               target.baseline.*measure.value);
  }
}

void PrintConfusion(const ClassEvaluation& target) {
  fmt::print("\n  {:<30}{:>12}  {}\n", "class", "right", "mistaken for");
  for (size_t c = 0; c < target.classes.size(); ++c) {
    const std::vector<size_t>& counts = target.confusion[c];
    size_t total = 0;
    std::vector<std::string> mistakes;
    for (size_t other = 0; other < counts.size(); ++other) {
      total += counts[other];
      if (other == c || counts[other] == 0) continue;
      mistakes.push_back(fmt::format("{} ({})", Printable(target.classes[other]), counts[other]));
    }
    fmt::print("  {:<30}{:>12}{}{}\n", Printable(target.classes[c]),
               fmt::format("{} of {}", counts[c], total), mistakes.empty() ? "" : "  ",
               fmt::join(mistakes, ", "));
  }
}

Json ToJson(const auto& target, const auto& measures) {
  Json entry = {{"target", target.name}, {"samples", target.samples}};
  for (const auto& measure : measures) entry[measure.key] = target.model.*measure.value;
  for (const auto& measure : measures)
    entry["baseline"][measure.key] = target.baseline.*measure.value;
  return entry;
}

void WriteEstimates(const Evaluation& evaluation, const Dataset& tested, CsvWriter& csv) {
  csv.Header({"id", "target", "reference", "mean", "stddev", "lower", "upper", "outlier", "fold"});
  for (const TargetEvaluation& target : evaluation.targets) {
    for (const Outcome& outcome : target.outcomes) {
      const Estimate& estimate = outcome.estimate;
      csv.Text(tested.samples[outcome.sample].id);
      csv.Text(outcome.position ? PointName(target.name, *outcome.position) : target.name);
      csv.Number(outcome.reference).Number(estimate.mean).Number(estimate.stddev);
      csv.Number(estimate.lower).Number(estimate.upper);
      csv.Number(outcome.outlier).Number(outcome.fold).EndRow();
    }
  }
}

void WriteLabels(const Evaluation& evaluation, const Dataset& tested, CsvWriter& csv) {
  csv.Header({"id", "target", "reference", "label", "probability", "outlier", "fold"});
  for (const ClassEvaluation& target : evaluation.classifiers) {
    for (const LabelOutcome& outcome : target.outcomes) {
      csv.Text(tested.samples[outcome.sample].id).Text(target.name);
      csv.Text(target.classes[outcome.reference]).Text(target.classes[outcome.label]);
      csv.Number(outcome.probability).Number(outcome.outlier).Number(outcome.fold).EndRow();
    }
  }
}

}  // namespace

void PrintTable(const Evaluation& evaluation) {
  for (const TargetEvaluation& target : evaluation.targets) {
    PrintMeasures(target, kMeasures, evaluation.folds, "mean baseline");
  }
  for (const ClassEvaluation& target : evaluation.classifiers) {
    PrintMeasures(target, kClassMeasures, evaluation.folds, "commonest class");
    PrintConfusion(target);
  }
}

void PrintJson(const Evaluation& evaluation) {
  Json json = {{"folds", evaluation.folds}};
  for (const TargetEvaluation& target : evaluation.targets) {
    json["targets"].push_back(ToJson(target, kMeasures));
  }
  for (const ClassEvaluation& target : evaluation.classifiers) {
    Json entry = ToJson(target, kClassMeasures);
    entry["classes"] = target.classes;
    entry["confusion"] = target.confusion;
    json["targets"].push_back(entry);
  }
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

void WriteOutcomes(const Evaluation& evaluation, const Dataset& tested, std::FILE* out) {
  CsvWriter csv(out);
  (evaluation.classifiers.empty() ? WriteEstimates : WriteLabels)(evaluation, tested, csv);
}

}  // namespace curvegp::cli
