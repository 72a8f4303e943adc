// The candidates that training may try.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/models/families/family.h"

namespace curvegp {

struct Plan {
  // The first is fitted with every preprocessing, and the others only with the most promising.
  std::vector<const Family*> families;
  std::vector<Preprocessing> preprocessings;
  const TrainOptions& options;
};

// Checks the options.
absl::StatusOr<Plan> MakePlan(const Layout& layout, const TrainOptions& options);

}  // namespace curvegp
