#include <unistd.h>

#include <memory>
#include <optional>

#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/pipeline.h"
#include "curvegp/client/cli/prediction_table.h"
#include "curvegp/client/cli/predictor.h"
#include "curvegp/client/cli/progress_bar.h"
#include "curvegp/core/formats/reader.h"
#include "curvegp/core/models/model.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/samples.h"

namespace curvegp::cli {
namespace {

struct PredictFlags {
  std::string model;
  std::string version;
  std::vector<std::string> data;
  double level = kDefaultLevel;
  ServerFlags server;
};

Pipeline::Write Answer(const Predictor& predictor, const PredictFlags& flags,
                       std::span<const Record> records, PredictionTable& table) {
  const auto arena = std::make_shared<google::protobuf::Arena>();
  auto& request = *v1::PredictRequest::default_instance().New(arena.get());
  request.set_model(flags.model);
  request.set_version(flags.version);
  request.set_level(flags.level);
  for (const Record& record : records) {
    if (record.status.ok()) wire::Write(record.sample, *request.add_samples());
  }
  return [arena, records, &table, response = predictor.predict(request, *arena)] {
    if (response.ok()) table.Add(records, **response);
    return response.status();
  };
}

// Rows on a terminal show the progress themselves, and a bar would come between them.
absl::Status ReadWithProgress(const PredictFlags& flags,
                              const std::function<absl::Status(Record)>& consume) {
  if (isatty(STDOUT_FILENO) != 0) return ReadRecords(flags.data, consume);
  const ProgressBar bar("predicting");
  return ReadRecords(flags.data, consume, {.progress = [&](double share) { bar.Show(share); }});
}

absl::Status Predict(const PredictFlags& flags) {
  CURVEGP_ASSIGN_OR_RETURN(const Predictor predictor,
                           flags.server.address.empty()
                               ? LocalPredictor(flags.model)
                               : RemotePredictor(flags.server, flags.model, flags.version));
  PredictionTable table(predictor.description, stdout);
  Pipeline pipeline(
      [&](std::span<const Record> records) { return Answer(predictor, flags, records, table); });
  absl::Status status = ReadWithProgress(flags, [&](Record record) {
    CURVEGP_RETURN_IF_ERROR(FillCovariates(predictor.description, record));
    return pipeline.Add(std::move(record), table.rows_per_sample() * sizeof(double));
  });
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
  AddServedModelFlags(*command, flags->server, flags->version);
  command->footer(
      "Writes CSV, a row per sample and target:\n"
      "  id,target,mean,stddev,lower,upper,outlier,t2,q,model,note\n"
      "A classifier has label,probability in place of the four numbers. A curve has a row for\n"
      "each point, with the target NAME@POSITION.\n"
      "A sample that fails has empty numbers and a note, and the command then exits with 1.\n\n"
      "Examples:\n"
      "  curvegp predict fat.cgp spectra.csv\n"
      "  curvegp predict fat spectra.csv --server localhost:50051 --level 0.99");
  return {command, [flags] { return Predict(*flags); }};
}

}  // namespace curvegp::cli
