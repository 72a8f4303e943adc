#include <memory>

#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/predictor.h"
#include "curvegp/client/cli/printable.h"
#include "curvegp/core/analysis/suggestion.h"
#include "curvegp/core/formats/csv_writer.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/samples.h"
#include "fmt/ranges.h"

namespace curvegp::cli {
namespace {

struct SuggestFlags {
  std::string model;
  std::string version;
  std::vector<std::string> data;
  std::string target;
  int count = kDefaultSuggestions;
  ServerFlags server;
};

// Ranks for one sample or, without `record`, for any.
absl::StatusOr<v1::SuggestResponse> Ask(const Predictor& predictor, const SuggestFlags& flags,
                                        Record* record) {
  v1::SuggestRequest request;
  request.set_model(flags.model);
  request.set_version(flags.version);
  request.set_target(flags.target);
  request.set_count(flags.count);
  if (!record) return predictor.suggest(request);
  CURVEGP_RETURN_IF_ERROR(FillCovariates(predictor.description, *record));
  CURVEGP_RETURN_IF_ERROR(record->status);
  wire::Write(record->sample, *request.mutable_measured());
  absl::StatusOr<v1::SuggestResponse> response = predictor.suggest(request);
  return response.ok() ? response : Within(record->origin, response.status());
}

void Write(const std::string& id, const v1::SuggestResponse& response, CsvWriter& csv) {
  int rank = 0;
  for (const v1::Suggestion& step : response.suggestions()) {
    csv.Text(id).Text(response.target()).Number(++rank);
    csv.Text(fmt::format("{}", fmt::join(step.curves(), "+"))).Number(step.position());
    csv.Number(step.expected_error()).Number(response.current_error());
    csv.Number(response.complete_error()).EndRow();
  }
  if (rank == 0) fmt::print(stderr, "Sample {} has nothing left to measure.\n", Printable(id));
}

absl::Status Suggest(const SuggestFlags& flags) {
  CURVEGP_ASSIGN_OR_RETURN(const Predictor predictor,
                           flags.server.address.empty()
                               ? LocalPredictor(flags.model)
                               : RemotePredictor(flags.server, flags.model, flags.version));
  CsvWriter csv(stdout);
  bool started = false;
  const auto answer = [&](Record* record) {
    CURVEGP_ASSIGN_OR_RETURN(const v1::SuggestResponse response, Ask(predictor, flags, record));
    if (!std::exchange(started, true)) {
      csv.Header({"id", "target", "rank", "curve", "position", "expected_error", "current_error",
                  "complete_error"});
    }
    Write(record ? record->sample.id : "", response, csv);
    return absl::OkStatus();
  };
  if (flags.data.empty()) return answer(nullptr);
  return ReadRecords(flags.data, [&](Record record) { return answer(&record); });
}

}  // namespace

Command AddSuggest(CLI::App& app) {
  const auto flags = std::make_shared<SuggestFlags>();
  CLI::App* parser =
      app.add_subcommand("suggest", "Rank the frequencies or wavelengths to measure next");
  parser->add_option("MODEL", flags->model, "A .cgp file or, with --server, a served model's name")
      ->required();
  parser->add_option("DATA", flags->data,
                     "What samples have measured so far; each gets its own ranking");
  parser->add_option("--target", flags->target, "The target to learn about; the first by default")
      ->type_name("COL");
  parser->add_option("--count", flags->count, "How many measurements to rank")
      ->check(CLI::Range(1, kMostSuggestions))
      ->capture_default_str();
  AddServedModelFlags(*parser, flags->server, flags->version);
  parser->footer(
      "Writes CSV, a row per measurement, the best first:\n"
      "  id,target,rank,curve,position,expected_error,current_error,complete_error\n"
      "expected_error is that after the row's measurement and those above it.\n\n"
      "Example: curvegp suggest soh.cgp --count 5");
  return {parser, [flags] { return Suggest(*flags); }};
}

}  // namespace curvegp::cli
