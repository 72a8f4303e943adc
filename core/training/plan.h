// The candidates that training may try.
#pragma once

#include <limits>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/models/families/family.h"

namespace curvegp {

struct Plan {
  struct FollowUp {
    const Family* family;
    // It is fitted with this many of the most promising preprocessings,
    size_t preprocessings;
    // and only on this many rows or fewer.
    Index most_rows = std::numeric_limits<Index>::max();
    // Whether a step of center is added to them.
    bool centered = false;
  };

  // Fitted with every preprocessing.
  const Family* scout;
  std::vector<FollowUp> follow_ups;
  std::vector<Preprocessing> preprocessings;
  const TrainOptions& options;
};

// Checks the options.
absl::StatusOr<Plan> MakePlan(const Layout& layout, const TrainOptions& options);

}  // namespace curvegp
