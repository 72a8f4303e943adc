#include <filesystem>
#include <memory>

#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/output_file.h"
#include "curvegp/client/cli/report/html.h"
#include "curvegp/client/cli/report/page.h"
#include "curvegp/core/status.h"

namespace curvegp::cli {
namespace {

struct ReportFlags {
  std::string model;
  std::string output;
};

absl::Status Report(const ReportFlags& flags) {
  const std::filesystem::path model = flags.model;
  if (std::filesystem::path(flags.output).extension() == ".cgp") {
    return InvalidArgument("{} is a model's name. Give the page its own, such as {}.html.",
                           flags.output, model.stem().string());
  }
  CURVEGP_RETURN_IF_ERROR(CheckNotAnInput(flags.output, {flags.model}));
  CURVEGP_RETURN_IF_ERROR(CheckWritable(flags.output));
  CURVEGP_ASSIGN_OR_RETURN(const StoredModel stored, LoadModel(model));
  CURVEGP_ASSIGN_OR_RETURN(const std::string page, ReportPage(stored, model.stem().string()));
  return WritePage(flags.output, page);
}

}  // namespace

Command AddReport(CLI::App& app) {
  const auto flags = std::make_shared<ReportFlags>();
  CLI::App* parser =
      app.add_subcommand("report", "Write a page that shows how good a model is, and why");
  parser->add_option("model", flags->model, "A model file (.cgp)")->required();
  parser->add_option("-o,--output", flags->output, "The HTML page to write")
      ->required()
      ->type_name("FILE");
  parser->footer(
      "The page opens offline. It holds the training samples' ids and reference values.\n\n"
      "Example: curvegp report fat.cgp -o fat.html");
  return {parser, [flags] { return Report(*flags); }};
}

}  // namespace curvegp::cli
