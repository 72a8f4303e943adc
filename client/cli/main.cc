#include <malloc.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <vector>

#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/printable.h"
#include "curvegp/compat/grpc.h"
#include "curvegp/core/gp/blas.h"
#include "curvegp/core/status.h"
#include "curvegp/core/threads.h"
#include "curvegp/core/version.h"
#include "tbb/global_control.h"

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

// The error of a failed call says all that gRPC would print about each of its attempts.
void PrintIfFatal(std::string_view text, bool fatal) {
  if (fatal) std::fprintf(stderr, "curvegp: %s\n", Printable(text).c_str());
}

absl::Status RunChosen(const std::vector<Command>& commands, int threads) {
  compat::CaptureLogs(PrintIfFatal);
  KeepFreedMemory();
  CURVEGP_RETURN_IF_ERROR(PrepareBlas());
  // This bounds every parallel loop in the process, also those that other threads start.
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                  UsableThreads(threads));
  const Command& chosen =
      *std::ranges::find_if(commands, [](const Command& c) { return c.parser->parsed(); });
  absl::Status status;
  try {
    status = WithThreads(threads, chosen.run);
  } catch (const std::exception& error) {
    // Libraries throw when the system fails them, as fmt does when a disk is full.
    status = absl::UnavailableError(error.what());
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    return absl::DataLossError("the output could not be written in full");
  }
  return status;
}

int Main(int argc, char** argv) {
  CLI::App app("Predictions with honest intervals, from spectra and other curves.", "curvegp");
  app.set_version_flag("--version", std::string(Version()));
  app.require_subcommand(1);
  const std::vector<Command> commands = {
      AddTrain(app),   AddPredict(app),    AddEvaluate(app), AddCheck(app),     AddInspect(app),
      AddReport(app),  AddConvert(app),    AddSimulate(app), AddArcLength(app), AddKrige(app),
      AddCoupled(app), AddComponents(app), AddSuggest(app),
  };
  int threads = 0;
  for (const char* name :
       {"train", "evaluate", "check", "components", "coupled", "krige", "arc-length"}) {
    app.get_subcommand(name)
        ->add_option("--threads", threads, "Use at most this many (default: one per processor)")
        ->check(CLI::Range(1, 100'000).description(""))
        ->group("Options");
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kWrongUsage;
  }
  const absl::Status status = RunChosen(commands, threads);
  if (status.ok()) return 0;
  // Unlike fmt, this does not throw if stderr cannot be written either.
  std::fprintf(stderr, "curvegp: %s\n", Printable(Message(status)).c_str());
  return kFailure;
}

}  // namespace
}  // namespace curvegp::cli

int main(int argc, char** argv) { return curvegp::cli::Main(argc, argv); }
