// The flags that `train` and `evaluate` share.
#pragma once

#include <string>
#include <vector>

#include "curvegp/client/cli/command.h"
#include "curvegp/client/cli/training_data.h"

namespace curvegp::cli {

struct TrainingFlags : DataFlags {
  TrainOptions options;

  // Keeps a pointer to this.
  void AddTo(CLI::App& parser);
};

// InvalidArgument if writing `output` would destroy one of `inputs`.
absl::Status CheckNotAnInput(const std::string& output, const std::vector<std::string>& inputs);

}  // namespace curvegp::cli
