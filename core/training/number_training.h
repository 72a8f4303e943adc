#pragma once

#include "curvegp/core/training/target_training.h"

namespace curvegp {

struct TrainedNumber {
  NumberModel model;
  TargetInfo info;
  // Of each of the column's rows, on the members' scale and with noise.
  Marginals held_out;
};

// Selects the members, conditions them, and calibrates their average on held-out rows.
absl::StatusOr<TrainedNumber> FitNumber(const TrainingSet& table, const TrainingSet::Column& column,
                                        const Plan& plan,
                                        const std::function<void(double)>& progress);

// Names the rows that FitNumber doubted, if there are any.
void NoteSuspects(const TargetInfo& info, std::vector<std::string>& notes);

// Both, on the column's distinct rows.
absl::StatusOr<TrainedTarget> TrainNumber(const TrainingSet& table,
                                          const TrainingSet::Column& column, const Plan& plan,
                                          const std::function<void(double)>& progress,
                                          std::vector<std::string>& notes);

}  // namespace curvegp
