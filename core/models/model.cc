#include "curvegp/core/models/model.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "curvegp/core/curves/completion.h"
#include "curvegp/core/models/inference.h"
#include "curvegp/core/status.h"
#include "fmt/ranges.h"

namespace curvegp {
namespace {

// Samples are predicted in chunks of this size: few enough that their kernel values stay in cache,
// and enough to fill the SIMD blocks.
constexpr size_t kChunk = 32;

Prediction Summarize(const ModelParts& parts, Inference& inference, Index sample,
                     std::span<const double> half_widths) {
  Prediction prediction{.novelty = std::move(inference.novelties[sample])};
  for (size_t t = 0; t < parts.targets.size(); ++t) {
    parts.targets[t].Summarize(inference.latents[t], sample, half_widths[t], prediction);
  }
  return prediction;
}

absl::StatusOr<Prediction> PredictPartial(const ModelParts& parts, const Sample& sample,
                                          std::span<const double> half_widths) {
  CURVEGP_ASSIGN_OR_RETURN(Inference inference, Infer(parts, sample));
  return Summarize(parts, inference, 0, half_widths);
}

void PredictChunk(const ModelParts& parts, std::span<const Sample> samples,
                  std::span<const double> half_widths,
                  std::span<absl::StatusOr<Prediction>> answers) {
  Matrix inputs(parts.layout.size(), std::ssize(samples));
  std::vector<absl::StatusOr<Prediction>*> complete;
  complete.reserve(samples.size());
  for (size_t i = 0; i < samples.size(); ++i) {
    const absl::Status known = parts.layout.CheckCovariates(samples[i]);
    const absl::StatusOr<bool> read =
        known.ok() ? ReadComplete(parts, samples[i], inputs.col(std::ssize(complete))) : known;
    if (!read.ok()) {
      answers[i] = read.status();
    } else if (*read) {
      complete.push_back(&answers[i]);
    } else {
      answers[i] = PredictPartial(parts, samples[i], half_widths);
    }
  }
  if (!complete.empty()) {
    inputs.conservativeResize(Eigen::NoChange, std::ssize(complete));
    Inference inference = InferComplete(parts, inputs);
    for (Index j = 0; j < inputs.cols(); ++j)
      *complete[j] = Summarize(parts, inference, j, half_widths);
  }
  for (absl::StatusOr<Prediction>& answer : answers) {
    if (!answer.ok() || IsFinite(*answer)) continue;
    answer = OverflowError();
  }
}

// Counts the entries of a member's large arrays. A prediction multiplies by each about once.
size_t CountEntries(const Member& member, const Layout& layout) {
  size_t entries = member.posterior.whitener().size();
  for (const Member::Term& term : member.terms) {
    entries += term.training.dimension() * (term.training.size() + layout.size());
    if (const auto* index = std::get_if<IndexMap>(&term.map)) {
      entries += index->link.posterior.whitener().size();
    }
  }
  return entries;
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

absl::StatusOr<size_t> Model::FindTarget(std::string_view name) const {
  std::vector<std::string> names;
  for (const TargetInfo& target : info().targets) {
    if (name.empty() || absl::EqualsIgnoreCase(target.name, {name.data(), name.size()}))
      return names.size();
    names.push_back(target.name);
  }
  return Error(absl::StatusCode::kNotFound, "the model has no target \"{:.60}\"; it has {}", name,
               fmt::join(names, ", "));
}

size_t Model::PredictionCost() const {
  size_t cost = parts_->novelty.raw.components.size();
  for (const View& view : parts_->novelty.shapes) cost += view.components.size();
  for (const TargetModel& target : parts_->targets) {
    for (const View& view : target.limits.class_views) cost += view.components.size();
    if (const auto* curve = std::get_if<CurveModel>(&target.kind)) cost += curve->components.size();
    target.ForEachMember(
        [&](const Member& member, size_t) { cost += CountEntries(member, parts_->layout); });
  }
  return cost;
}

size_t Model::ImputationCost(size_t points) const {
  const Matrix& components = parts_->distribution.components;
  // Without smoothing, only the reading nearest to each of the model's points is kept.
  if (!parts_->distribution.smooths) points = std::min<size_t>(points, components.cols());
  return 2 * Completion::kPairs * (PredictionCost() + components.size()) +
         points * components.rows() * components.rows();
}

bool Model::Imputes(const Sample& sample) const {
  Vector column(parts_->layout.size());
  return !ReadComplete(*parts_, sample, column).value_or(false);
}

size_t Model::MemoryBytes() const {
  size_t entries =
      PredictionCost() + 2 * parts_->examples.size() + parts_->distribution.components.size();
  for (const TargetModel& target : parts_->targets) {
    target.ForEachMember([&](const Member& member, size_t) {
      // Training features are held twice: plain and packed.
      for (const Member::Term& term : member.terms) entries += term.training.coordinates().size();
    });
  }
  return entries * sizeof(double);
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
  parts.blind_spreads = BlindSpreads(parts);
  return Model(std::make_shared<const ModelParts>(std::move(parts)));
}

}  // namespace curvegp
