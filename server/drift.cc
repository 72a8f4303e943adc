#include "curvegp/server/drift.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace curvegp::server {
namespace {

double Average(const google::protobuf::RepeatedField<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

// An answer of any kind as one number. A curve has its average, and a class its place among them.
double PredictionOf(const v1::TargetPrediction& target, const std::vector<std::string>& classes) {
  if (target.has_estimate()) return target.estimate().mean();
  if (target.has_curve()) return Average(target.curve().mean());
  return static_cast<double>(std::ranges::find(classes, target.classification().label()) -
                             classes.begin());
}

// The standard deviation, which does not depend on the level that a caller asks for. A class has
// the probability that it is wrong.
double WidthOf(const v1::TargetPrediction& target) {
  if (target.has_estimate()) return target.estimate().stddev();
  if (target.has_curve()) return Average(target.curve().stddev());
  return 1 - target.classification().probabilities().at(target.classification().label());
}

struct HeldOut {
  std::vector<double> predictions;
  std::vector<double> widths;
};

HeldOut HeldOutOf(const TargetInfo& target) {
  HeldOut held = {target.held_out_average_means, target.held_out_average_stddevs};
  for (const HeldOutSample& sample : target.held_out) {
    held.predictions.push_back(sample.mean);
    held.widths.push_back(sample.stddev);
  }
  for (const HeldOutLabel& sample : target.held_out_labels) {
    held.predictions.push_back(static_cast<double>(sample.label));
    held.widths.push_back(1 - sample.probability);
  }
  return held;
}

prometheus::Family<prometheus::Histogram>& Histograms(const std::string& name,
                                                      const std::string& help,
                                                      const prometheus::Labels& labels,
                                                      prometheus::Registry& registry) {
  return prometheus::BuildHistogram().Name(name).Help(help).Labels(labels).Register(registry);
}

}  // namespace

Drift::Drift(const ModelInfo& info, const prometheus::Labels& labels)
    : served_(Histograms("curvegp_answers", "What the model has answered.", labels, registry_)),
      training_(Histograms("curvegp_training_answers",
                           "What it answered for held-out training samples.", labels, registry_)),
      score_(AddSeries({{"quantity", "score"}}, info.held_out_scores, {0.25, 0.5, 1, 2})) {
  for (const TargetInfo& target : info.targets) {
    auto [predictions, widths] = HeldOutOf(target);
    std::vector<double> places(target.classes.size());
    std::iota(places.begin(), places.end(), 0);
    targets_.push_back(
        {AddSeries({{"quantity", "prediction"}, {"target", target.name}}, std::move(predictions),
                   std::move(places)),
         AddSeries({{"quantity", "width"}, {"target", target.name}}, std::move(widths)),
         target.classes});
  }
}

Drift::Series Drift::AddSeries(const prometheus::Labels& labels, std::vector<double> training,
                               std::vector<double> bounds) {
  std::erase_if(training, [](double value) { return !std::isfinite(value); });
  std::ranges::sort(training);
  for (size_t decile = 0; decile <= 10 && !training.empty(); ++decile) {
    bounds.push_back(training[(training.size() - 1) * decile / 10]);
  }
  std::ranges::sort(bounds);
  bounds.erase(std::unique(bounds.begin(), bounds.end()), bounds.end());
  if (!training.empty()) {
    prometheus::Histogram& histogram = training_.Add(labels, bounds);
    for (const double value : training) histogram.Observe(value);
  }
  return {bounds, served_.Add(labels, bounds)};
}

// A batch is counted apart and added at once, so that threads seldom meet at the counters.
template <typename Value>
void Drift::Series::Observe(const v1::PredictResponse& response, Value value) const {
  std::vector<double> counts(bounds.size() + 1);
  double sum = 0;
  for (const v1::SampleResult& result : response.results()) {
    if (result.has_error()) continue;
    const double observed = value(result.prediction());
    ++counts[std::ranges::lower_bound(bounds, observed) - bounds.begin()];
    sum += observed;
  }
  served.ObserveMultiple(counts, sum);
}

void Drift::Observe(const v1::PredictResponse& response) {
  if (!answered_) answered_ = true;
  score_.Observe(response, [](const v1::Prediction& answer) { return answer.novelty().score(); });
  for (int t = 0; const Target& target : targets_) {
    target.prediction.Observe(response, [&](const v1::Prediction& answer) {
      return PredictionOf(answer.targets(t), target.classes);
    });
    target.width.Observe(response,
                         [&](const v1::Prediction& answer) { return WidthOf(answer.targets(t)); });
    ++t;
  }
}

std::vector<prometheus::MetricFamily> Drift::Collect() const {
  return answered_ ? registry_.Collect() : std::vector<prometheus::MetricFamily>();
}

}  // namespace curvegp::server
