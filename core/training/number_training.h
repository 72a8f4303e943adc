// What the training of a curve's scores shares with that of a number.
#pragma once

#include "curvegp/core/training/search_budget.h"
#include "curvegp/core/training/target_training.h"

namespace curvegp {

struct TrainedNumber {
  NumberModel model;
  TargetInfo info;
  // For each of the column's rows, on the members' scale.
  OutOfFold out_of_fold;
  // The recipes that were tried, best first.
  std::vector<Recipe> ranking;
};

absl::StatusOr<TrainedNumber> FitNumber(const TrainingSet& set, const TrainingSet::Column& column,
                                        const SearchSpace& space, const SearchBudget& budget,
                                        const TrainContext& context);

// Leaves a note that names the suspect rows of `info`, if there are any.
void NoteSuspects(const TargetInfo& info, const TrainContext& context);

}  // namespace curvegp
