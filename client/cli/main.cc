#include <malloc.h>

#include <cstdio>
#include <vector>

#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/printable.h"
#include "curvegp/core/gp/blas.h"
#include "curvegp/core/status.h"
#include "curvegp/core/version.h"

namespace curvegp::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

// Training frees and allocates the same large matrices in every step. By default glibc hands them
// back to the kernel each time, and faulting them in again takes a seventh of the run.
void KeepFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

absl::Status RunChosen(const std::vector<Command>& commands) {
  KeepFreedMemory();
  CURVEGP_RETURN_IF_ERROR(PrepareBlas());
  for (const Command& command : commands) {
    if (command.parser->parsed()) CURVEGP_RETURN_IF_ERROR(command.run());
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    return absl::DataLossError("the output could not be written in full");
  }
  return absl::OkStatus();
}

int Main(int argc, char** argv) {
  CLI::App app("Predictions with honest intervals, from spectra and other curves.", "curvegp");
  app.set_version_flag("--version", std::string(Version()));
  app.require_subcommand(1);
  const std::vector<Command> commands = {
      AddTrain(app),  AddPredict(app), AddEvaluate(app),   AddInspect(app),
      AddReport(app), AddConvert(app), AddSimulate(app),   AddArcLength(app),
      AddKrige(app),  AddCoupled(app), AddComponents(app), AddSuggest(app),
  };

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongUsage;
  }
  const absl::Status status = RunChosen(commands);
  if (status.ok()) return 0;
  fmt::print(stderr, "curvegp: {}\n", Printable(Message(status)));
  return kFailure;
}

}  // namespace
}  // namespace curvegp::cli

int main(int argc, char** argv) { return curvegp::cli::Main(argc, argv); }
