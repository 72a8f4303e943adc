#include "curvegp/wire/predict.h"

#include <vector>

#include "curvegp/core/cancelled.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/doubles.h"
#include "curvegp/wire/predict_demand.h"
#include "curvegp/wire/samples.h"

namespace curvegp::wire {
namespace {

void WriteAnswer(const Estimate& estimate, v1::Estimate& message) {
  message.set_mean(estimate.mean);
  message.set_stddev(estimate.stddev);
  message.set_lower(estimate.lower);
  message.set_upper(estimate.upper);
  message.set_latent_stddev(estimate.latent_stddev);
}

void WriteAnswer(const Classification& answer, const TargetInfo& target,
                 v1::Classification& message) {
  message.set_label(target.classes[answer.label]);
  for (size_t c = 0; c < target.classes.size(); ++c) {
    (*message.mutable_probabilities())[target.classes[c]] = answer.probabilities[c];
  }
}

void WriteAnswer(const CurveEstimate& curve, const TargetInfo& target, v1::CurveEstimate& message) {
  const auto write = [&](double Estimate::*field, google::protobuf::RepeatedField<double>* values) {
    values->Reserve(static_cast<int>(curve.size()));
    for (const Estimate& estimate : curve) values->AddAlreadyReserved(estimate.*field);
  };
  Append(target.grid.positions(), message.mutable_grid());
  write(&Estimate::mean, message.mutable_mean());
  write(&Estimate::stddev, message.mutable_stddev());
  write(&Estimate::lower, message.mutable_lower());
  write(&Estimate::upper, message.mutable_upper());
  write(&Estimate::latent_stddev, message.mutable_latent_stddev());
}

void WritePrediction(const Prediction& prediction, const ModelInfo& info, v1::Prediction& message) {
  auto estimate = prediction.estimates.begin();
  auto classification = prediction.classifications.begin();
  auto curve = prediction.curves.begin();
  for (const TargetInfo& target : info.targets) {
    v1::TargetPrediction& written = *message.add_targets();
    written.set_target(target.name);
    switch (target.kind) {
      case TargetKind::kNumber:
        WriteAnswer(*estimate++, *written.mutable_estimate());
        break;
      case TargetKind::kClass:
        WriteAnswer(*classification++, target, *written.mutable_classification());
        break;
      case TargetKind::kCurve:
        WriteAnswer(*curve++, target, *written.mutable_curve());
        break;
    }
  }
  v1::Novelty& novelty = *message.mutable_novelty();
  novelty.set_outlier(prediction.novelty.outlier);
  novelty.set_t2(prediction.novelty.t2);
  novelty.set_q(prediction.novelty.q);
  novelty.set_score(prediction.novelty.score);
  if (!prediction.novelty.reason.empty()) novelty.set_reason(prediction.novelty.reason);
}

// Answers the next samples that `response` lacks.
absl::Status PredictSlice(const Model& model, const v1::PredictRequest& request,
                          SampleReader& reader, SampleWork& work, v1::PredictResponse& response) {
  std::vector<Sample> samples;
  std::vector<v1::SampleResult*> results;
  for (size_t cost = 0; cost < kSliceCost && response.results_size() < request.samples_size();) {
    const v1::Sample& message = request.samples(response.results_size());
    if (request.samples_size() > 1) cost += work.Of(message);
    v1::SampleResult* result = response.add_results();
    if (!message.id().empty()) result->set_id(message.id());
    if (absl::StatusOr<Sample> sample = reader.Read(message); sample.ok()) {
      samples.push_back(*std::move(sample));
      results.push_back(result);
    } else {
      Write(sample.status(), *result->mutable_error());
    }
  }
  CURVEGP_ASSIGN_OR_RETURN(const auto answers, model.Predict(samples, LevelOf(request)));
  for (size_t i = 0; i < answers.size(); ++i) {
    if (answers[i].ok()) {
      WritePrediction(*answers[i], model.info(), *results[i]->mutable_prediction());
    } else {
      Write(answers[i].status(), *results[i]->mutable_error());
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Predict(const Model& model, const v1::PredictRequest& request,
                     v1::PredictResponse& response, const Cancelled& cancelled) {
  CURVEGP_RETURN_IF_ERROR(CheckBatch(model.info(), request.samples_size()));
  SampleReader reader;
  SampleWork work(model);
  while (true) {
    CURVEGP_RETURN_IF_ERROR(PredictSlice(model, request, reader, work, response));
    if (response.results_size() == request.samples_size()) return absl::OkStatus();
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
  }
}

}  // namespace curvegp::wire
