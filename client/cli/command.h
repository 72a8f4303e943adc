// The subcommands of `curvegp`, one per file.
#pragma once

#include <functional>

#include "CLI/CLI.hpp"
#include "absl/status/status.h"

namespace curvegp::cli {

// Results go to stdout and everything else to stderr. `main` prints an error and exits with 1.
struct Command {
  const CLI::App* parser;
  std::function<absl::Status()> run;
};

// Each adds its subcommand and flags to `app`.
Command AddArcLength(CLI::App& app);
Command AddCheck(CLI::App& app);
Command AddComponents(CLI::App& app);
Command AddConvert(CLI::App& app);
Command AddCoupled(CLI::App& app);
Command AddEvaluate(CLI::App& app);
Command AddInspect(CLI::App& app);
Command AddKrige(CLI::App& app);
Command AddPredict(CLI::App& app);
Command AddReport(CLI::App& app);
Command AddSimulate(CLI::App& app);
Command AddSuggest(CLI::App& app);
Command AddTrain(CLI::App& app);

}  // namespace curvegp::cli
