#include <algorithm>
#include <cmath>

#include "curvegp/core/analysis/scorer.h"
#include "curvegp/core/dataset/target_columns.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

ClassMetrics Measure(const std::vector<LabelOutcome>& outcomes) {
  const double share = 1 / static_cast<double>(outcomes.size());
  ClassMetrics metrics;
  double wrong = 0;
  double learnable = 0;
  for (const LabelOutcome& outcome : outcomes) {
    wrong += outcome.label != outcome.reference;
    metrics.confidence += share * outcome.probability;
    if (outcome.reference_probability == 0) continue;
    metrics.log_predictive_probability += std::log(outcome.reference_probability);
    ++learnable;
  }
  metrics.error_rate = wrong / static_cast<double>(outcomes.size());
  metrics.log_predictive_probability /= std::max(learnable, 1.0);
  return metrics;
}

class Labelled : public Scorer {
 public:
  explicit Labelled(const Target& test) : test_(test), classes_(test.classes) {}

  absl::Status StartFold(const TargetModel&, const TargetInfo& info,
                         const Target& training) override {
    places_.clear();
    for (const std::string& label : info.classes) places_.push_back(PlaceOf(label));
    Vector counts = Vector::Zero(std::ssize(training.classes));
    for (const std::optional<double>& value : training.values) {
      if (value) ++counts[static_cast<Index>(*value)];
    }
    shares_ =
        Vector::NullaryExpr(std::ssize(places_),
                            [&](Index c) {
                              return counts[std::ranges::find(training.classes, info.classes[c]) -
                                            training.classes.begin()];
                            }) /
        counts.sum();
    return absl::OkStatus();
  }

  absl::Status Add(const Trial& trial, const LatentMoments& latents) override {
    const double reference = test_.values[trial.sample].value_or(NAN);
    CURVEGP_RETURN_IF_ERROR(CheckClass(test_, reference));
    if (!latents.mean.allFinite()) return InvalidArgument("its curve is far from the others");
    outcomes_.push_back(Judge(trial, static_cast<size_t>(reference), latents.mean.col(0)));
    baseline_.push_back(Judge(trial, static_cast<size_t>(reference), shares_));
    return absl::OkStatus();
  }

  absl::Status Conclude(Evaluation& evaluation) override {
    if (outcomes_.empty()) return InvalidArgument("no test sample has a \"{}\"", test_.name);
    std::ranges::sort(outcomes_, {}, &LabelOutcome::sample);
    std::vector confusion(classes_.size(), std::vector<size_t>(classes_.size()));
    for (const LabelOutcome& outcome : outcomes_) ++confusion[outcome.reference][outcome.label];
    evaluation.classifiers.push_back({test_.name, outcomes_.size(), classes_, Measure(outcomes_),
                                      Measure(baseline_), std::move(confusion),
                                      std::move(outcomes_)});
    return absl::OkStatus();
  }

 private:
  size_t PlaceOf(const std::string& label) {
    const size_t place = std::ranges::find(classes_, label) - classes_.begin();
    if (place == classes_.size()) classes_.push_back(label);
    return place;
  }

  LabelOutcome Judge(const Trial& trial, size_t reference, const VectorView& probabilities) const {
    Index best = 0;
    const double probability = probabilities.maxCoeff(&best);
    const Index own = std::ranges::find(places_, reference) - places_.begin();
    return {trial, reference, places_[best], probability,
            own < probabilities.size() ? probabilities[own] : 0};
  }

  const Target& test_;
  // The test's, and then any that only training had.
  std::vector<std::string> classes_;
  std::vector<LabelOutcome> outcomes_;
  std::vector<LabelOutcome> baseline_;

  // For each class of this fold's model: its place in `classes_`, and its share of the training.
  std::vector<size_t> places_;
  Vector shares_;
};

}  // namespace

std::unique_ptr<Scorer> LabelScorer(const Target& test) { return std::make_unique<Labelled>(test); }

}  // namespace curvegp
