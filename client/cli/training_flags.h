// The flags that `train` and `evaluate` share.
#pragma once

#include <string>
#include <vector>

#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/training_data.h"

namespace curvegp::cli {

struct TrainingFlags : DataFlags {
  TrainOptions options;

  // The data files and the table of references.
  std::vector<std::string> Inputs() const;

  // Keeps a pointer to this.
  void AddTo(CLI::App& parser);
};

// Adds --curve, --range and --exclude.
void AddCurveChoices(CLI::App& parser, std::vector<std::string>& curves, RangeFilter& ranges);

}  // namespace curvegp::cli
