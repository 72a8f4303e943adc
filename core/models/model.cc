#include "curvegp/core/models/model.h"

#include <algorithm>

#include "curvegp/core/models/model_parts.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// Few enough samples that their kernel values stay in cache, and enough to fill the SIMD blocks.
constexpr size_t kChunk = 32;

void PredictChunk(const ModelParts& parts, std::span<const Sample> samples,
                  std::span<const double> half_widths,
                  std::span<absl::StatusOr<Prediction>> answers) {
  Matrix inputs(parts.layout.size(), std::ssize(samples));
  std::vector<absl::StatusOr<Prediction>*> readable;
  readable.reserve(samples.size());
  for (size_t i = 0; i < samples.size(); ++i) {
    const absl::Status status = parts.layout.Read(samples[i], inputs.col(std::ssize(readable)));
    if (status.ok()) {
      readable.push_back(&answers[i]);
    } else {
      answers[i] = status;
    }
  }
  if (readable.empty()) return;
  inputs.conservativeResize(Eigen::NoChange, std::ssize(readable));

  std::vector<Novelty> verdicts = parts.novelty.Judge(parts.layout, inputs);
  for (size_t j = 0; j < readable.size(); ++j) {
    *readable[j] = Prediction{.novelty = std::move(verdicts[j])};
  }
  for (size_t t = 0; t < parts.targets.size(); ++t) {
    const TargetModel& target = parts.targets[t];
    const Beliefs beliefs = target.Predict(parts.layout, inputs);
    for (Index j = 0; j < std::ssize(readable); ++j) {
      target.Summarize(beliefs, j, half_widths[t], **readable[j]);
    }
  }
  for (absl::StatusOr<Prediction>* answer : readable) {
    if (IsFinite(**answer)) continue;
    *answer = InvalidArgument(
        "the sample is so far from the training data that its prediction overflows. Check its "
        "units.");
  }
}

// The numbers in a member's large arrays. Predicting multiplies by each about once.
size_t Numbers(const Member& member, const Layout& layout) {
  size_t numbers = member.posterior.whitener().size();
  for (const Member::Term& term : member.terms) {
    numbers += term.training.dimension() * (term.training.size() + layout.size());
    if (const auto* index = std::get_if<IndexMap>(&term.map)) {
      numbers += index->link.posterior.whitener().size();
    }
  }
  return numbers;
}

}  // namespace

const ModelInfo& Model::info() const { return parts_->info; }

absl::StatusOr<std::vector<absl::StatusOr<Prediction>>> Model::Predict(
    std::span<const Sample> samples, double level) const {
  if (!(level > 0 && level < 1)) {
    return InvalidArgument("the level is {}, but must be between 0 and 1, such as 0.95", level);
  }
  std::vector<double> half_widths;
  for (const TargetModel& target : parts_->targets) {
    half_widths.push_back(target.HalfWidth(level));
  }
  std::vector<absl::StatusOr<Prediction>> answers(samples.size());
  for (size_t first = 0; first < samples.size(); first += kChunk) {
    const size_t count = std::min(kChunk, samples.size() - first);
    PredictChunk(*parts_, samples.subspan(first, count), half_widths,
                 std::span(answers).subspan(first, count));
  }
  return answers;
}

size_t Model::PredictionCost() const {
  size_t cost = parts_->novelty.components.size();
  for (const TargetModel& target : parts_->targets) {
    target.ForEachMember(
        [&](const Member& member, size_t) { cost += Numbers(member, parts_->layout); });
  }
  return cost;
}

size_t Model::MemoryBytes() const {
  size_t numbers = PredictionCost() + 2 * parts_->examples.size();
  for (const TargetModel& target : parts_->targets) {
    target.ForEachMember([&](const Member& member, size_t) {
      // Training features are held twice: plain and packed.
      for (const Member::Term& term : member.terms) numbers += term.training.coordinates().size();
    });
  }
  return numbers * sizeof(double);
}

Model Assemble(ModelParts parts) {
  const Layout& layout = parts.layout;
  parts.info.covariates = layout.covariates();
  for (size_t c = 0; c < layout.axes().size(); ++c) {
    const Axis::Definition& axis = layout.axes()[c].definition();
    CurveInfo& curve = parts.info.curves.emplace_back(
        CurveInfo{axis.name, axis.listed, axis.logarithmic, axis.units, axis.used});
    for (const auto example : parts.examples.colwise()) {
      curve.examples.push_back(ToStdVector(Rows(example, layout.curve_rows(c))));
    }
  }
  return Model(std::make_shared<const ModelParts>(std::move(parts)));
}

}  // namespace curvegp
