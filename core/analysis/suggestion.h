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
  // The name of the target. Empty means the model's first.
  std::string target = {};
  int count = kDefaultSuggestions;
  // What has been measured of one sample so far. Without it, the plan suits any sample.
  std::optional<Sample> measured = {};
};

// Errors are root mean squares in the target's units or, for classes, the share of wrong labels.
struct Suggestions {
  struct Step {
    // The curve to measure, or "re" and "im", which are measured together.
    std::vector<std::string> curves;
    double position;
    // The error to expect after this step and all those before it.
    double expected_error;
  };

  std::string target;
  std::vector<Step> steps = {};
  double current_error = 0;
  // The error to expect if the curves were measured in full.
  double complete_error = 0;
};

// Ranks the unmeasured points greedily by variance reduction, and then estimates the error after
// each step by simulating it on imputed curves. NotFound if the model has no such target.
absl::StatusOr<Suggestions> Suggest(const Model& model, const SuggestionQuery& query = {},
                                    const Cancelled& cancelled = {});

}  // namespace curvegp
