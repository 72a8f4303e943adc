#include <algorithm>
#include <cmath>

#include "curvegp/core/analysis/scorer.h"
#include "curvegp/core/dataset/target_columns.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

ClassMetrics ComputeMetrics(const std::vector<LabelOutcome>& outcomes) {
  const double share = 1 / static_cast<double>(outcomes.size());
  ClassMetrics metrics;
  double wrong = 0;
  double learnable = 0;
  for (const LabelOutcome& outcome : outcomes) {
    wrong += outcome.label != outcome.reference;
    metrics.confidence += share * outcome.probability;
    metrics.flagged += outcome.outlier ? share : 0;
    if (outcome.reference_probability == 0) continue;
    metrics.log_predictive_probability += std::log(outcome.reference_probability);
    ++learnable;
  }
  metrics.error_rate = wrong / static_cast<double>(outcomes.size());
  metrics.log_predictive_probability /= std::max(learnable, 1.0);
  return metrics;
}

class ClassificationScorer : public Scorer {
 public:
  explicit ClassificationScorer(const Target& test) : test_(test), classes_(test.classes) {}

  absl::Status StartFold(const TargetModel&, const TargetInfo& info,
                         const Target& training) override {
    class_indices_.clear();
    for (const std::string& label : info.classes) class_indices_.push_back(FindOrAddClass(label));
    Vector counts = Vector::Zero(std::ssize(training.classes));
    for (const std::optional<double>& value : training.values) {
      if (value) ++counts[static_cast<Index>(*value)];
    }
    class_frequencies_ =
        Vector::NullaryExpr(std::ssize(class_indices_),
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
    outcomes_.push_back(MakeOutcome(trial, static_cast<size_t>(reference), latents.mean.col(0)));
    baseline_.push_back(MakeOutcome({trial.sample, trial.fold}, static_cast<size_t>(reference),
                                    class_frequencies_));
    return absl::OkStatus();
  }

  absl::Status Conclude(Evaluation& evaluation) override {
    if (outcomes_.empty()) return InvalidArgument("no test sample has a \"{}\"", test_.name);
    std::ranges::sort(outcomes_, {}, &LabelOutcome::sample);
    std::vector confusion(classes_.size(), std::vector<size_t>(classes_.size()));
    for (const LabelOutcome& outcome : outcomes_) ++confusion[outcome.reference][outcome.label];
    evaluation.classifiers.push_back({test_.name, outcomes_.size(), classes_,
                                      ComputeMetrics(outcomes_), ComputeMetrics(baseline_),
                                      std::move(confusion), std::move(outcomes_)});
    return absl::OkStatus();
  }

 private:
  size_t FindOrAddClass(const std::string& label) {
    const size_t place = std::ranges::find(classes_, label) - classes_.begin();
    if (place == classes_.size()) classes_.push_back(label);
    return place;
  }

  LabelOutcome MakeOutcome(const Trial& trial, size_t reference,
                           const VectorView& probabilities) const {
    Index best = 0;
    const double probability = probabilities.maxCoeff(&best);
    const Index own = std::ranges::find(class_indices_, reference) - class_indices_.begin();
    return {trial, reference, class_indices_[best], probability,
            own < probabilities.size() ? probabilities[own] : 0};
  }

  const Target& test_;
  // The classes of the test data, followed by any that only the training data had.
  std::vector<std::string> classes_;
  std::vector<LabelOutcome> outcomes_;
  std::vector<LabelOutcome> baseline_;

  // For each class of this fold's model: its index in `classes_`, and its frequency among the
  // training samples.
  std::vector<size_t> class_indices_;
  Vector class_frequencies_;
};

}  // namespace

std::unique_ptr<Scorer> LabelScorer(const Target& test) {
  return std::make_unique<ClassificationScorer>(test);
}

}  // namespace curvegp
