#include <algorithm>
#include <filesystem>
#include <memory>

#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/pipeline.h"
#include "curvegp/client/cli/training_flags.h"
#include "curvegp/core/formats/references.h"
#include "curvegp/core/formats/table_writer.h"
#include "curvegp/core/status.h"

namespace curvegp::cli {
namespace {

// The header needs every sample's grid. Past this many bytes of samples, files are read a second
// time rather than held.
constexpr size_t kMostHeldBytes = size_t{32} << 20;

struct ConvertFlags {
  std::vector<std::string> paths;
  std::string references;
};

bool CanBeReadTwice(const std::string& path) {
  std::error_code unknown;
  return path != "-" && !std::filesystem::is_other(path, unknown);
}

absl::Status Convert(const ConvertFlags& flags) {
  const bool rereadable =
      std::ranges::all_of(flags.paths, CanBeReadTwice) && CanBeReadTwice(flags.references);
  TableWriter table;
  std::vector<Record> held;
  size_t bytes = 0;
  const auto holding = [&] { return !rereadable || bytes <= kMostHeldBytes; };
  CURVEGP_ASSIGN_OR_RETURN(const auto notes,
                           ReadJoined(flags.paths, flags.references, [&](Record record) {
                             CURVEGP_RETURN_IF_ERROR(table.Plan(record));
                             bytes += record.RoughBytes();
                             if (holding()) held.push_back(std::move(record));
                             return absl::OkStatus();
                           }));
  PrintNotes(notes);

  CsvWriter csv(stdout);
  table.WriteHeader(csv);
  const auto write = [&](std::span<const Record> records) {
    for (const Record& record : records) CURVEGP_RETURN_IF_ERROR(table.Write(record, csv));
    return absl::OkStatus();
  };
  if (holding()) return write(held);
  held.clear();
  Pipeline pipeline(
      [&](std::span<const Record> records) { return std::bind_front(write, records); });
  absl::Status status = ReadJoined(flags.paths, flags.references, [&](Record record) {
                          return pipeline.Add(std::move(record));
                        }).status();
  status.Update(pipeline.Finish());
  return status;
}

}  // namespace

Command AddConvert(CLI::App& app) {
  const auto flags = std::make_shared<ConvertFlags>();
  CLI::App* parser = app.add_subcommand("convert", "Write any readable files as one clean table");
  parser->add_option("files", flags->paths, "Files, folders, or - for standard input")->required();
  parser
      ->add_option("--references", flags->references,
                   "A table of values to join by id or file name")
      ->type_name("FILE");
  parser->footer(
      "Reads tables (a row or a column per sample, or two columns), JCAMP-DX, Gamry, BioLogic,\n"
      "ZView, Autolab and three-column impedance. Differing grids become their union.\n\n"
      "Example: curvegp convert sweeps/ --references soh.csv > cells.csv");
  return {parser, [flags] { return Convert(*flags); }};
}

}  // namespace curvegp::cli
