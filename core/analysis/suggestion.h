// Which points of a curve to measure next.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/models/model.h"

namespace curvegp {

inline constexpr int kDefaultSuggestions = 10;
inline constexpr int kMostSuggestions = 100;

struct SuggestionQuery {
  // Empty means the first.
  std::string target = {};
  int count = kDefaultSuggestions;
  // Without it, the plan suits any sample.
  std::optional<Sample> measured = {};
};

// Errors are root mean squares in the target's units or, for classes, the share of wrong labels.
struct Suggestions {
  struct Step {
    // One, or "re" and "im", which are measured together.
    std::vector<std::string> curves;
    double position;
    // After this step and those before it.
    double expected_error;
  };

  std::string target;
  std::vector<Step> steps = {};
  double current_error = 0;
  // If the curves were known in full.
  double complete_error = 0;
};

// Ranks greedily, and then rehearses each step on curves that the sample could have. NotFound if
// the model has no such target.
absl::StatusOr<Suggestions> Suggest(const Model& model, const SuggestionQuery& query = {},
                                    const Cancelled& cancelled = {});

}  // namespace curvegp
