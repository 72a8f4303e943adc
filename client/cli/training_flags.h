// The flags that `train` and `evaluate` share, and the data that they name.
#pragma once

#include <string>
#include <vector>

#include "curvegp/client/cli/command.h"
#include "curvegp/core/models/train.h"

namespace curvegp::cli {

struct TrainingFlags {
  std::vector<std::string> paths;
  std::string references;
  std::vector<std::string> targets;
  std::string group;
  TrainOptions options;

  // Keeps a pointer to this.
  void AddTo(CLI::App& parser);

  // The samples of `files`, with the columns that the flags name.
  absl::StatusOr<Dataset> Read(const std::vector<std::string>& files, bool grouped = true) const;
};

// On stderr.
void PrintNotes(const std::vector<std::string>& notes);

// InvalidArgument if writing `output` would destroy one of `inputs`.
absl::Status CheckNotAnInput(const std::string& output, const std::vector<std::string>& inputs);

}  // namespace curvegp::cli
