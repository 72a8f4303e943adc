#include <algorithm>
#include <deque>
#include <future>
#include <memory>
#include <thread>

#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/prediction_table.h"
#include "curvegp/client/cli/predictor.h"
#include "curvegp/core/formats/reader.h"
#include "curvegp/core/models/model.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/samples.h"

namespace curvegp::cli {
namespace {

// A batch ends at whichever comes first. It then fits one call to a server.
constexpr size_t kBatchSamples = 1024;
constexpr size_t kBatchPoints = 100'000;

struct PredictFlags {
  std::string model;
  std::string version;
  std::vector<std::string> data;
  double level = kDefaultLevel;
  ServerFlags server;
};

// A bad cell fails its sample, and a missing column the command.
absl::Status FillCovariates(const v1::GetModelResponse& model, Record& record) {
  for (const std::string& name : model.covariates()) {
    if (!record.status.ok()) break;
    const absl::StatusOr<std::optional<double>> value = record.Number(name);
    if (absl::IsNotFound(value.status())) return value.status();
    if (!value.ok()) {
      record.status = value.status();
    } else if (*value) {
      record.sample.covariates[name] = **value;
    }
  }
  return absl::OkStatus();
}

struct Batch {
  std::vector<Record> records;
  absl::StatusOr<v1::PredictResponse> response;
};

Batch Answer(const Predictor& predictor, const PredictFlags& flags, std::vector<Record> records) {
  google::protobuf::Arena arena;
  auto& request = *google::protobuf::Arena::CreateMessage<v1::PredictRequest>(&arena);
  request.set_model(flags.model);
  request.set_version(flags.version);
  request.set_level(flags.level);
  for (const Record& record : records) {
    if (record.status.ok()) wire::Write(record.sample, *request.add_samples());
  }
  return {std::move(records), predictor.predict(request)};
}

// Predicts a few batches at once while the next is read, and writes them in their order.
class Pipeline {
 public:
  Pipeline(const Predictor& predictor, const PredictFlags& flags, PredictionTable& table)
      : predictor_(predictor), flags_(flags), table_(table) {}

  absl::Status Add(Record record) {
    CURVEGP_RETURN_IF_ERROR(FillCovariates(predictor_.description, record));
    for (const Curve& curve : record.sample.curves) points_ += curve.values.size();
    records_.push_back(std::move(record));
    if (records_.size() < kBatchSamples && points_ < kBatchPoints) return absl::OkStatus();
    return Advance(window_);
  }

  absl::Status Finish() { return Advance(0); }

 private:
  // Starts the open batch, then writes until no more than `most` are under way.
  absl::Status Advance(size_t most) {
    if (!records_.empty()) {
      under_way_.push_back(std::async(std::launch::async, Answer, std::cref(predictor_),
                                      std::cref(flags_), std::exchange(records_, {})));
      points_ = 0;
    }
    while (under_way_.size() > most) {
      const Batch batch = under_way_.front().get();
      under_way_.pop_front();
      if (!batch.response.ok()) {
        under_way_.clear();
        return batch.response.status();
      }
      table_.Add(batch.records, *batch.response);
    }
    return absl::OkStatus();
  }

  const Predictor& predictor_;
  const PredictFlags& flags_;
  PredictionTable& table_;
  const size_t window_ = std::clamp(std::thread::hardware_concurrency(), 2U, 16U);
  std::vector<Record> records_;
  size_t points_ = 0;
  std::deque<std::future<Batch>> under_way_;
};

absl::Status Predict(const PredictFlags& flags) {
  CURVEGP_ASSIGN_OR_RETURN(const Predictor predictor,
                           flags.server.address.empty()
                               ? LocalPredictor(flags.model)
                               : RemotePredictor(flags.server, flags.model, flags.version));
  PredictionTable table(predictor.description, stdout);
  Pipeline pipeline(predictor, flags, table);
  absl::Status status = ReadRecords(
      flags.data, [&pipeline](Record record) { return pipeline.Add(std::move(record)); });
  // The samples before a fault in a file still get their answers.
  status.Update(pipeline.Finish());
  status.Update(table.Outcome());
  return status;
}

std::string CheckLevel(const std::string& text) {
  const double level = std::strtod(text.c_str(), nullptr);
  return level > 0 && level < 1 ? "" : "must lie between 0 and 1, such as 0.95 for 95%";
}

}  // namespace

Command AddPredict(CLI::App& app) {
  const auto flags = std::make_shared<PredictFlags>();
  CLI::App* command = app.add_subcommand("predict", "Predict samples, each with an interval");
  command->add_option("MODEL", flags->model, "A .cgp file or, with --server, a served model's name")
      ->required();
  command->add_option("DATA", flags->data, "Files or folders of samples; - is standard input")
      ->required();
  command->add_option("--level", flags->level, "The probability that an interval holds")
      ->check(CheckLevel)
      ->capture_default_str();
  CLI::Option* server = AddServerFlags(*command, flags->server);
  command->add_option("--model-version", flags->version, "Pin a version; the highest by default")
      ->needs(server)
      ->group(server->get_group());
  command->footer(
      "Writes CSV, a row per sample and target:\n"
      "  id,target,mean,stddev,lower,upper,outlier,t2,q,model,note\n"
      "A sample that fails has empty numbers and a note, and the command then exits with 1.\n\n"
      "Examples:\n"
      "  curvegp predict fat.cgp spectra.csv\n"
      "  curvegp predict fat spectra.csv --server localhost:50051 --level 0.99");
  return {command, [flags] { return Predict(*flags); }};
}

}  // namespace curvegp::cli
