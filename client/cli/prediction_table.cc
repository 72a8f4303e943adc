#include "curvegp/client/cli/prediction_table.h"

#include <algorithm>

#include "curvegp/core/models/model_info.h"
#include "curvegp/core/status.h"

namespace curvegp::cli {
namespace {

std::string Label(const v1::ModelVersion& model) {
  return model.version().empty() ? model.fingerprint()
                                 : fmt::format("{}@{}", model.version(), model.fingerprint());
}

}  // namespace

PredictionTable::PredictionTable(const v1::GetModelResponse& model, std::FILE* out)
    : classifier_(!model.targets().empty() && !model.targets(0).classes().empty()), csv_(out) {
  for (const v1::TargetDescription& target : model.targets()) {
    if (target.grid().empty()) targets_.push_back(target.name());
    for (const double position : target.grid())
      targets_.push_back(PointName(target.name(), position));
  }
}

void PredictionTable::AddHeader() {
  csv_.Text("id").Text("target");
  if (classifier_) {
    csv_.Text("label").Text("probability");
  } else {
    csv_.Text("mean").Text("stddev").Text("lower").Text("upper");
  }
  csv_.Header({"outlier", "t2", "q", "model", "note"});
}

void PredictionTable::Add(std::span<const Record> records, const v1::PredictResponse& response) {
  const std::string version = Label(response.model());
  auto result = response.results().begin();
  for (const Record& record : records) {
    if (samples_++ == 0) AddHeader();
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
  const auto other_kind = [&](const v1::TargetPrediction& target) {
    return target.has_classification() != classifier_;
  };
  if (std::ranges::any_of(prediction.targets(), other_kind)) {
    return AddFailure(record, "the served model was replaced by one of another kind", version);
  }
  const v1::Novelty& novelty = prediction.novelty();
  const auto start = [&](std::string_view target) -> CsvWriter& {
    return csv_.Text(record.sample.id).Text(target);
  };
  const auto end = [&] {
    csv_.Text(novelty.outlier() ? "1" : "0").Number(novelty.t2()).Number(novelty.q());
    csv_.Text(version).Text(novelty.reason()).EndRow();
  };
  for (const v1::TargetPrediction& target : prediction.targets()) {
    if (target.has_classification()) {
      const v1::Classification& answer = target.classification();
      start(target.target()).Text(answer.label()).Number(answer.probabilities().at(answer.label()));
      end();
    } else if (target.has_estimate()) {
      const v1::Estimate& estimate = target.estimate();
      start(target.target()).Number(estimate.mean()).Number(estimate.stddev());
      csv_.Number(estimate.lower()).Number(estimate.upper());
      end();
    }
    const v1::CurveEstimate& curve = target.curve();
    for (int i = 0; i < curve.grid_size(); ++i) {
      start(PointName(target.target(), curve.grid(i)))
          .Number(curve.mean(i))
          .Number(curve.stddev(i));
      csv_.Number(curve.lower(i)).Number(curve.upper(i));
      end();
    }
  }
}

void PredictionTable::AddFailure(const Record& record, const std::string& reason,
                                 const std::string& version) {
  if (failures_++ == 0) first_failure_ = reason;
  for (const std::string& target : targets_) {
    csv_.Text(record.sample.id)
        .Text(target)
        .Empty(classifier_ ? 5 : 7)
        .Text(version)
        .Text(reason)
        .EndRow();
  }
}

absl::Status PredictionTable::Outcome() const {
  if (failures_ == 0) return absl::OkStatus();
  return InvalidArgument("{} of {} samples failed, as their notes say. The first: {}", failures_,
                         samples_, first_failure_);
}

}  // namespace curvegp::cli
