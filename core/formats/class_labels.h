// A column of class labels, as people type them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/formats/reader.h"

namespace curvegp {

struct ClassLabels {
  // Numeric labels in ascending order, and then words in alphabetical order. Each is its class's
  // commonest spelling.
  std::vector<std::string> classes = {};
  // For each cell: an index into `classes`, or none if it is missing.
  std::vector<std::optional<double>> values = {};
  // What was merged or left out, a sentence each.
  std::vector<std::string> notes = {};
};

// Labels are one class if they differ only in letter case, spacing or the spelling of a number.
// InvalidArgument if there is none, or if they look like measurements. `cells` is not empty.
absl::StatusOr<ClassLabels> ReadClassLabels(std::span<const Field> cells);

}  // namespace curvegp
