#include "curvegp/core/models/targets/target_model.h"

#include <algorithm>
#include <cmath>

namespace curvegp {
namespace {

void AppendPrediction(const NumberModel& model, const LatentMoments& latents, Index sample,
                      double half_width, Prediction& prediction) {
  prediction.estimates.push_back(
      model.output.Summarize(model.MomentsAt(latents, sample), half_width));
}

void AppendPrediction(const ClassModel&, const LatentMoments& latents, Index sample, double,
                      Prediction& prediction) {
  Index best = 0;
  latents.mean.col(sample).maxCoeff(&best);
  prediction.classifications.push_back(
      {static_cast<size_t>(best), ToStdVector(latents.mean.col(sample))});
}

void AppendPrediction(const CurveModel& model, const LatentMoments& latents, Index sample,
                      double half_width, Prediction& prediction) {
  CurveEstimate& curve = prediction.curves.emplace_back(model.mean.size());
  for (Index i = 0; i < model.mean.size(); ++i) {
    curve[i] = model.output.Summarize(model.MomentsAt(latents, i, sample), half_width);
  }
}

bool AreFinite(const std::vector<Estimate>& estimates) {
  return std::ranges::all_of(estimates, [](const Estimate& e) {
    return std::isfinite(e.mean + e.stddev + e.lower + e.upper + e.latent_stddev);
  });
}

}  // namespace

LatentMoments TargetModel::Predict(const Layout& layout, const Matrix& inputs) const {
  return std::visit([&](const auto& model) { return model.Predict(layout, inputs); }, kind);
}

Matrix TargetModel::Medians(const Layout& layout, const Matrix& inputs) const {
  Matrix means = Predict(layout, inputs).mean;
  if (const OutputCalibration* scaled = output()) {
    for (double& mean : means.reshaped()) mean = scaled->scale.ToTarget(mean);
  }
  return means;
}

const OutputCalibration* TargetModel::output() const {
  if (const auto* number = std::get_if<NumberModel>(&kind)) return &number->output;
  const auto* curve = std::get_if<CurveModel>(&kind);
  return curve ? &curve->output : nullptr;
}

double TargetModel::HalfWidth(double level) const {
  return output() ? output()->calibration.HalfWidth(level) : 0;
}

void TargetModel::Summarize(const LatentMoments& latents, Index sample, double half_width,
                            Prediction& prediction) const {
  std::visit(
      [&](const auto& model) { AppendPrediction(model, latents, sample, half_width, prediction); },
      kind);
}

Index TargetModel::Outputs() const {
  if (const auto* classes = std::get_if<ClassModel>(&kind)) return classes->classes();
  const auto* curve = std::get_if<CurveModel>(&kind);
  return curve ? curve->mean.size() : 1;
}

void TargetModel::ForEachMember(absl::FunctionRef<void(const Member&, size_t)> visit) const {
  const auto visit_all = [&](const auto& latents) {
    for (size_t k = 0; k < latents.size(); ++k) {
      for (const Member& member : latents[k].members) visit(member, k);
    }
  };
  if (const auto* number = std::get_if<NumberModel>(&kind)) visit_all(std::span(number, 1));
  if (const auto* classes = std::get_if<ClassModel>(&kind)) visit_all(classes->classifiers);
  if (const auto* curve = std::get_if<CurveModel>(&kind)) visit_all(curve->scores);
}

bool IsFinite(const Prediction& prediction) {
  const auto finite = [](const Classification& c) { return AsVector(c.probabilities).allFinite(); };
  return std::isfinite(prediction.novelty.t2 + prediction.novelty.q) &&
         AreFinite(prediction.estimates) && std::ranges::all_of(prediction.curves, AreFinite) &&
         std::ranges::all_of(prediction.classifications, finite);
}

}  // namespace curvegp
