#pragma once

#include "curvegp/core/training/target_training.h"

namespace curvegp {

// Trains a tree of choices, in which classes that are hard to tell apart get hyperparameters of
// their own. Where all classes overlap, a tree's first choices are between mixtures, and its last
// see few rows. So each class is also set against the rest, and that is kept if held-out rows gain
// by it.
absl::StatusOr<TrainedTarget> TrainClasses(const TrainingSet& table,
                                           const TrainingSet::Column& column, const Plan& plan,
                                           const std::function<void(double)>& progress,
                                           std::vector<std::string>& notes);

}  // namespace curvegp
