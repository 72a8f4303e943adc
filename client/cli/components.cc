#include "curvegp/wire/components.h"

#include <memory>

#include "curvegp/client/cli/ask.h"
#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/training_flags.h"
#include "curvegp/core/coupled/derivative_components.h"
#include "curvegp/core/curves/distribution.h"
#include "curvegp/core/formats/csv_writer.h"
#include "curvegp/core/formats/reader.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/samples.h"

namespace curvegp::cli {
namespace {

struct ComponentsFlags {
  std::vector<std::string> paths;
  std::vector<std::string> curves;
  int count = 0;
  int derivative = 0;
  std::string show = "functions";
  ServerFlags server;
};

absl::StatusOr<v1::ComponentsResponse> Answer(const ComponentsFlags& flags) {
  v1::ComponentsRequest request;
  request.mutable_curves()->Add(flags.curves.begin(), flags.curves.end());
  request.set_count(flags.count);
  request.set_derivative(flags.derivative);
  CURVEGP_RETURN_IF_ERROR(ReadRecords(flags.paths, [&](const Record& record) {
    wire::Write(record.sample, *request.add_samples());
    return record.status;
  }));
  return Ask(flags.server, request, &Client::Components, wire::Components);
}

void EndHeader(const v1::ComponentsResponse& response, CsvWriter& csv) {
  for (int k = 1; k <= response.eigenvalues_size(); ++k) csv.Text(fmt::format("pc{}", k));
  csv.EndRow();
}

void WriteFunctions(const v1::ComponentsResponse& response, CsvWriter& csv) {
  EndHeader(response, csv.Text("curve").Text("position").Text("mean").Text("noise_variance"));
  for (const v1::CurveComponents& curve : response.curves()) {
    for (int i = 0; i < curve.grid_size(); ++i) {
      csv.Text(curve.name()).Number(curve.grid(i)).Number(curve.mean().at(i));
      csv.Number(curve.noise_variance());
      for (const v1::Eigenfunction& function : curve.functions())
        csv.Number(function.values().at(i));
      csv.EndRow();
    }
  }
}

void WriteEigenvalues(const v1::ComponentsResponse& response, CsvWriter& csv) {
  csv.Header({"component", "eigenvalue", "share"});
  for (int k = 0; k < response.eigenvalues_size(); ++k) {
    csv.Number(k + 1).Number(response.eigenvalues(k)).Number(response.shares().at(k)).EndRow();
  }
}

void WriteScores(const v1::ComponentsResponse& response, CsvWriter& csv) {
  EndHeader(response, csv.Text("id"));
  for (const v1::SampleScores& scores : response.scores()) {
    csv.Text(scores.id());
    for (const double score : scores.values()) csv.Number(score);
    csv.EndRow();
  }
}

absl::Status Components(const ComponentsFlags& flags) {
  CURVEGP_ASSIGN_OR_RETURN(const v1::ComponentsResponse response, Answer(flags));
  PrintNotes({response.notes().begin(), response.notes().end()});
  CsvWriter csv(stdout);
  if (flags.show == "functions") WriteFunctions(response, csv);
  if (flags.show == "eigenvalues") WriteEigenvalues(response, csv);
  if (flags.show == "scores") WriteScores(response, csv);
  return absl::OkStatus();
}

}  // namespace

Command AddComponents(CLI::App& app) {
  const auto flags = std::make_shared<ComponentsFlags>();
  CLI::App* parser = app.add_subcommand(
      "components", "Find the principal components of complete, gappy or sparse curves");
  parser->add_option("DATA", flags->paths, "Files or folders of samples; - is standard input")
      ->required();
  parser->add_option("--curve", flags->curves, "Use only this curve; may be repeated")
      ->allow_extra_args(false)
      ->type_name("NAME");
  parser
      ->add_option("--components", flags->count, "At most so many; by default 99% of the variance")
      ->check(CLI::Range(1, int{CurveDistribution::kMostComponents}));
  parser->add_option("--derivative", flags->derivative, "Of the curves' derivatives of this order")
      ->check(CLI::Range(0, kMaxComponentDerivative));
  parser->add_option("--show", flags->show, "Which table to write")
      ->check(CLI::IsMember({"functions", "eigenvalues", "scores"}))
      ->capture_default_str();
  AddServerFlags(*parser, flags->server);
  parser->footer(
      "Writes CSV:\n"
      "  functions    curve,position,mean,noise_variance,pc1,pc2,...\n"
      "  eigenvalues  component,eigenvalue,share\n"
      "  scores       id,pc1,pc2,...\n\n"
      "Example: curvegp components visits.csv --components 3 --show scores");
  return {parser, [flags] { return Components(*flags); }};
}

}  // namespace curvegp::cli
