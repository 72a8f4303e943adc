// The recipes that screening may try. A new kind of candidate is added here, and then serves
// numbers, classes and curves at every size.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/training/recipe.h"

namespace curvegp {

// How many of the best preprocessings go on to another family, to a group effect, or to a related
// task.
inline constexpr size_t kPreprocessingsKept = 4;

struct SearchSpace {
  // InvalidArgument names an option that is out of range or cannot be parsed.
  static absl::StatusOr<SearchSpace> For(const Layout& layout, const TrainOptions& options);

  // A family that is tried with the best few preprocessings of the first round.
  struct FollowUp {
    const Family* family;
    size_t preprocessings;
    // Whether it is tried only where SearchBudget::additive_families allows.
    bool additive = false;
    // Whether a step of `center` is added to each preprocessing.
    bool centered = false;
  };

  // One family with every preprocessing.
  std::vector<Recipe> first_round;
  std::vector<FollowUp> second_round = {};
  // Whether the first round may be repeated with `clip`, and with an effect per group.
  bool try_clipping = false;
  bool try_group_effect = false;

  // The first round's family alone, with the preprocessing and the group effect of the first few
  // different recipes among `best_first`.
  SearchSpace NarrowedTo(const std::vector<Recipe>& best_first) const;
};

}  // namespace curvegp
