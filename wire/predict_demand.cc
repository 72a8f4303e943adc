#include "curvegp/wire/predict_demand.h"

#include <algorithm>

#include "curvegp/core/models/model_parts.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/limits.h"
#include "curvegp/wire/samples.h"

namespace curvegp::wire {
namespace {

// What handling a sample and resampling or answering a point cost, counted as multiplications.
constexpr size_t kSampleCost = 10'000;
constexpr size_t kPointCost = 50;

// The points of the curves and the class probabilities that a model predicts for one sample.
size_t AnsweredPoints(const ModelInfo& info) {
  size_t points = 0;
  for (const TargetInfo& target : info.targets)
    points += target.grid.size() + target.classes.size();
  return points;
}

size_t WorkOfSample(const Model& model, size_t points, bool imputed) {
  return kSampleCost + (imputed ? model.ImputationCost(points) : model.PredictionCost()) +
         (points + AnsweredPoints(model.info())) * kPointCost;
}

// Resampling holds a few copies of each point, and smoothing its loadings on every component.
size_t BytesOfSample(const Model& model, size_t points) {
  return points * (model.parts().distribution.smooths ? 1024 : 128);
}

// The bytes of one sample's answer, in its message and on the wire, with a verdict in words.
Demand AnswerOfSample(const ModelInfo& info) {
  const size_t verdict = 300 + 150 * (info.covariates.size() + info.targets.size());
  Demand answer = {.working_bytes = 400 + verdict, .answer_bytes = 50 + verdict};
  for (const TargetInfo& target : info.targets) {
    const size_t numbers = target.name.size() + 6 * sizeof(double) * target.grid.size();
    // An allocator rounds each array up by as much as a quarter.
    answer.working_bytes += 400 + numbers * 5 / 4;
    answer.answer_bytes += 100 + numbers;
    for (const std::string& label : target.classes) {
      answer.working_bytes += 128 + 2 * label.size();
      answer.answer_bytes += 16 + 2 * label.size();
    }
  }
  return answer;
}

// A model works on a few dozen curves at once: their kernel values, and copies of their points.
size_t ModelBytes(const ModelInfo& info) {
  size_t bytes = size_t{4} << 20;
  for (const CurveInfo& curve : info.curves) bytes += 4096 * curve.used.size();
  return bytes;
}

Demand Total(const ModelInfo& info, size_t samples, size_t points, size_t work, size_t id_bytes,
             size_t sample_bytes) {
  // A slice holds copies of its samples' points and of its answers.
  const size_t slice_bytes = std::min(
      2 * sizeof(double) * points + samples * (512 + sizeof(Estimate) * AnsweredPoints(info)),
      kSliceCost);
  const Demand answer = AnswerOfSample(info);
  return {work,
          ModelBytes(info) + slice_bytes + sample_bytes + samples * answer.working_bytes + id_bytes,
          samples * answer.answer_bytes + id_bytes};
}

}  // namespace

absl::Status CheckBatchSize(size_t samples) {
  if (samples <= kMaxSamples) return absl::OkStatus();
  return InvalidArgument("the batch has {} samples, and the limit is {}. Split it.", samples,
                         kMaxSamples);
}

absl::Status CheckBatch(const ModelInfo& info, size_t samples) {
  CURVEGP_RETURN_IF_ERROR(CheckBatchSize(samples));
  const size_t points = AnsweredPoints(info);
  if (samples * points <= kMaxAnsweredPoints) return absl::OkStatus();
  return Error(absl::StatusCode::kOutOfRange,
               "each answer has {} points, so a call takes up to {} samples, not {}. Split it.",
               points, kMaxAnsweredPoints / points, samples);
}

Demand BatchDemand(const Model& model, size_t samples, size_t points, size_t id_bytes,
                   bool imputed) {
  if (!CheckBatch(model.info(), samples).ok()) return {};
  return Total(model.info(), samples, samples * points,
               samples * WorkOfSample(model, points, imputed), samples * id_bytes,
               BytesOfSample(model, points));
}

Demand PredictDemand(const Model& model, const v1::PredictRequest& request) {
  if (!CheckBatch(model.info(), request.samples_size()).ok()) return {};
  SampleWork each(model);
  size_t work = 0;
  size_t points = 0;
  size_t id_bytes = 0;
  for (const v1::Sample& sample : request.samples()) {
    work += each.Of(sample);
    points += MeasuredPoints(sample);
    id_bytes += sample.id().size();
  }
  return Total(model.info(), request.samples_size(), points, work, id_bytes, each.most_bytes());
}

size_t StudyMemory(const Model& model, size_t request_bytes) {
  // Suggest keeps a slope for each answered point, component and simulated curve.
  return 4 * ModelBytes(model.info()) + model.MemoryBytes() + 16384 * AnsweredPoints(model.info()) +
         2 * BytesOfSample(model, request_bytes / (2 * sizeof(double)));
}

size_t SampleWork::Of(const v1::Sample& sample) {
  if (last_ != nullptr && OnSameGrids(*last_, sample)) return last_work_;
  const size_t points = MeasuredPoints(sample);
  const absl::StatusOr<Sample> read = SampleReader().Read(sample);
  if (!read.ok()) return kSampleCost;
  const bool imputed = model_.Imputes(*read);
  most_bytes_ = std::max(most_bytes_, BytesOfSample(model_, points));
  last_ = &sample;
  return last_work_ = WorkOfSample(model_, points, imputed);
}

}  // namespace curvegp::wire
