#include "curvegp/core/analysis/check.h"

#include <memory>

#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/training_flags.h"
#include "curvegp/core/formats/csv_writer.h"
#include "curvegp/core/formats/reader.h"
#include "curvegp/core/status.h"

namespace curvegp::cli {
namespace {

struct CheckFlags {
  std::vector<std::string> paths;
  CheckOptions options;
};

absl::Status Run(const CheckFlags& flags) {
  CURVEGP_ASSIGN_OR_RETURN(std::vector<Record> records, ReadAllRecords(flags.paths));
  std::vector<Sample> samples;
  for (Record& record : records) {
    samples.push_back(record.status.ok() ? std::move(record.sample) : Sample{record.sample.id});
  }
  CURVEGP_ASSIGN_OR_RETURN(Checked checked, CheckCurves(samples, flags.options));
  PrintNotes(checked.notes);

  CsvWriter csv(stdout);
  csv.Header({"id", "outlier", "note"});
  size_t odd = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    const std::string_view fault =
        records[i].status.ok() ? checked.faults[i] : Message(records[i].status);
    odd += !fault.empty();
    csv.Text(samples[i].id).Text(fault.empty() ? "0" : "1").Text(fault).EndRow();
  }
  fmt::print(stderr, "{} of {} samples look faulty or odd\n", odd, samples.size());
  return absl::OkStatus();
}

}  // namespace

Command AddCheck(CLI::App& app) {
  const auto flags = std::make_shared<CheckFlags>();
  CLI::App* parser = app.add_subcommand("check", "Find faulty and odd curves, with no model");
  parser->add_option("files", flags->paths, "Files, folders, or - for standard input")->required();
  AddCurveChoices(*parser, flags->options.curves, flags->options.ranges);
  parser->footer(
      "Tests impedance sweeps against physics, and compares ten or more curves of any kind with\n"
      "each other. Writes CSV: id,outlier,note\n\n"
      "Example: curvegp check sweeps/");
  return {parser, [flags] { return Run(*flags); }};
}

}  // namespace curvegp::cli
