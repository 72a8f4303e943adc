// Checks that a command makes before its work, so that none is lost when it comes to write.
#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"

namespace curvegp::cli {

// InvalidArgument if writing `output` would destroy one of `inputs`.
absl::Status CheckNotAnInput(const std::string& output, const std::vector<std::string>& inputs);

// Fails if `output` cannot be opened for writing, and changes nothing on disk. An empty `output`
// was not asked for, and passes.
absl::Status CheckWritable(const std::string& output);

}  // namespace curvegp::cli
