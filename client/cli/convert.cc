#include <algorithm>
#include <filesystem>
#include <memory>

#include "curvegp/client/cli/command.h"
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

size_t RoughBytes(const Record& record) {
  size_t bytes = 2 * sizeof(Record) + record.fields.size() * sizeof(Field);
  for (const Curve& curve : record.sample.curves) bytes += curve.values.size() * sizeof(double);
  return bytes;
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
                             bytes += RoughBytes(record);
                             if (holding()) held.push_back(std::move(record));
                             return absl::OkStatus();
                           }));
  PrintNotes(notes);

  CsvWriter csv(stdout);
  table.WriteHeader(csv);
  const auto write = [&](const Record& record) { return table.Write(record, csv); };
  if (!holding()) return ReadJoined(flags.paths, flags.references, write).status();
  for (const Record& record : held) CURVEGP_RETURN_IF_ERROR(write(record));
  return absl::OkStatus();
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
