#include <memory>

#include "curvegp/client/cli/ask.h"
#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/observation_file.h"
#include "curvegp/client/cli/process_flags.h"
#include "curvegp/core/formats/csv_writer.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/kriging.h"

namespace curvegp::cli {
namespace {

struct KrigeFlags {
  std::string file;
  v1::KrigeRequest request;
  ServerFlags server;
};

absl::Status Krige(KrigeFlags& flags) {
  const v1::KrigeRequest& request = flags.request;
  CURVEGP_ASSIGN_OR_RETURN(Table table, Table::Open(flags.file));
  CURVEGP_RETURN_IF_ERROR(ReadObservations(table, *flags.request.mutable_observations()));
  CURVEGP_ASSIGN_OR_RETURN(const v1::KrigeResponse response,
                           Ask(flags.server, flags.request, &Client::Krige, wire::Krige));
  if (response.fitted()) fmt::print(stderr, "Fitted: {}\n", AsFlags(response.model()));

  CsvWriter csv(stdout);
  if (request.integrals().empty()) {
    csv.Header({"t", "mean", "stddev"});
  } else {
    csv.Header({"from", "to", "mean", "stddev"});
  }
  for (int i = 0; i < request.at_size(); ++i) {
    const v1::KrigedValue& value = response.points().at(i);
    csv.Number(request.at(i)).Number(value.mean()).Number(value.stddev()).EndRow();
  }
  for (int i = 0; i < request.integrals_size(); ++i) {
    const v1::KrigedValue& value = response.integrals().at(i);
    csv.Number(request.integrals(i).start()).Number(request.integrals(i).end());
    csv.Number(value.mean()).Number(value.stddev()).EndRow();
  }
  return absl::OkStatus();
}

void AddIntegrals(const std::vector<std::string>& texts, v1::KrigeRequest& request) {
  for (const std::string& text : texts) {
    const std::vector<double> ends = ParseNumbers("--integral", text, ":");
    if (ends.size() != 2) throw CLI::ValidationError("--integral", "write it as FROM:TO");
    v1::TimeInterval& interval = *request.add_integrals();
    interval.set_start(ends[0]);
    interval.set_end(ends[1]);
  }
}

}  // namespace

Command AddKrige(CLI::App& app) {
  const auto flags = std::make_shared<KrigeFlags>();
  v1::KrigeRequest& request = flags->request;
  CLI::App* parser = app.add_subcommand(
      "krige", "Predict a function, a derivative or an integral from values and derivatives");
  parser->add_option("file", flags->file, "A table with the columns t, order and value")
      ->required();
  AddField(*parser, "--derivative", request, &v1::KrigeRequest::set_derivative,
           "Predict the derivative of this order");
  CLI::App* wanted = parser->add_option_group("What to predict")->require_option(1);
  AddList(*wanted, "--at", *request.mutable_at(), "At these times")->type_name("T,T,...");
  wanted
      ->add_option_function<std::vector<std::string>>(
          "--integral", [&request](const auto& texts) { AddIntegrals(texts, request); },
          "The integral over this interval; may be repeated")
      ->allow_extra_args(false)
      ->type_name("FROM:TO");
  AddProcessFlags(*parser, *request.mutable_model());
  AddServerFlags(*parser, flags->server);
  parser->footer("Example: curvegp krige points.csv --drift 1 --at 0.5,1.5 --derivative 1");
  return {parser, [flags] { return Krige(*flags); }};
}

}  // namespace curvegp::cli
