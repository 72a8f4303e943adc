// What the training of a curve's scores shares with that of a number.
#pragma once

#include "curvegp/core/training/disagreement.h"
#include "curvegp/core/training/search_budget.h"
#include "curvegp/core/training/target_training.h"

namespace curvegp {

struct TrainedNumber {
  NumberModel model;
  TargetInfo info;
  TargetLimits limits;
  // Its lists hold rows of the set.
  Disagreement disagreement;
  // For each of the column's rows, on the members' scale.
  OutOfFold out_of_fold;
  // The recipes that were tried, best first.
  std::vector<Recipe> ranking;
};

absl::StatusOr<TrainedNumber> FitNumber(const TrainingSet& set, const TrainingSet::Column& column,
                                        const SearchSpace& space, const SearchBudget& budget,
                                        const TrainContext& context);

// Leaves notes that name the rows whose reference values disagree with their curves.
void NoteDisagreement(const TrainingSet& set, const TrainedNumber& number,
                      const TrainContext& context);

}  // namespace curvegp
