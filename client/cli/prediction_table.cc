#include "curvegp/client/cli/prediction_table.h"

#include "curvegp/core/status.h"

namespace curvegp::cli {
namespace {

std::string Label(const v1::ModelVersion& model) {
  return model.version().empty() ? model.fingerprint()
                                 : fmt::format("{}@{}", model.version(), model.fingerprint());
}

}  // namespace

void PredictionTable::Add(std::span<const Record> records, const v1::PredictResponse& response) {
  const std::string version = Label(response.model());
  auto result = response.results().begin();
  for (const Record& record : records) {
    if (samples_++ == 0) {
      csv_.Header({"id", "target", "mean", "stddev", "lower", "upper", "outlier", "t2", "q",
                   "model", "note"});
    }
    if (!record.status.ok()) {
      AddFailure(record, std::string(Message(record.status)), version);
      continue;
    }
    if (result->has_error()) {
      AddFailure(record, fmt::format("{}: {}", record.origin, result->error().message()), version);
    } else {
      AddAnswer(record, result->prediction(), version);
    }
    ++result;
  }
}

void PredictionTable::AddAnswer(const Record& record, const v1::Prediction& prediction,
                                const std::string& version) {
  const v1::Novelty& novelty = prediction.novelty();
  for (const v1::TargetPrediction& target : prediction.targets()) {
    const v1::Estimate& estimate = target.estimate();
    csv_.Text(record.sample.id).Text(target.target());
    csv_.Number(estimate.mean()).Number(estimate.stddev());
    csv_.Number(estimate.lower()).Number(estimate.upper());
    csv_.Text(novelty.outlier() ? "1" : "0").Number(novelty.t2()).Number(novelty.q());
    csv_.Text(version).Text(novelty.reason()).EndRow();
  }
}

void PredictionTable::AddFailure(const Record& record, const std::string& reason,
                                 const std::string& version) {
  if (failures_++ == 0) first_failure_ = reason;
  for (const v1::TargetDescription& target : model_.targets()) {
    csv_.Text(record.sample.id).Text(target.name()).Empty(7).Text(version).Text(reason).EndRow();
  }
}

absl::Status PredictionTable::Outcome() const {
  if (failures_ == 0) return absl::OkStatus();
  return InvalidArgument("{} of {} samples failed, as their notes say. The first: {}", failures_,
                         samples_, first_failure_);
}

}  // namespace curvegp::cli
