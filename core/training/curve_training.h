#pragma once

#include "curvegp/core/training/target_training.h"

namespace curvegp {

// Predicts the principal component scores of the column's responses one by one, for as long as
// that lowers the held-out error, and fits a band to what is left.
absl::StatusOr<TrainedTarget> TrainCurve(const TrainingSet& table,
                                         const TrainingSet::Column& column,
                                         const TrainingSet::Responses& responses, const Plan& plan,
                                         const std::function<void(double)>& progress,
                                         std::vector<std::string>& notes);

}  // namespace curvegp
