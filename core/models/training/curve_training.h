#pragma once

#include "curvegp/core/models/training/target_training.h"

namespace curvegp {

// Predicts the principal component scores of the column's responses one by one, for as long as
// that lowers the held-out error, and fits a band to what is left.
absl::StatusOr<TrainedTarget> TrainCurve(const TrainingTable& table,
                                         const TrainingTable::Column& column,
                                         const TrainingTable::Responses& responses,
                                         const Plan& plan,
                                         const std::function<void(double)>& progress,
                                         std::vector<std::string>& notes);

}  // namespace curvegp
