#pragma once

#include <functional>
#include <string>
#include <vector>

#include "curvegp/core/models/model_info.h"
#include "curvegp/core/models/target_model.h"
#include "curvegp/core/models/training/plan.h"
#include "curvegp/core/models/training/table.h"

namespace curvegp {

struct TrainedTarget {
  TargetModel model;
  TargetInfo info;
};

// Selects the members, conditions them, and calibrates their average on held-out rows.
absl::StatusOr<TrainedTarget> TrainTarget(const TrainingTable& table,
                                          const TrainingTable::Column& column, const Plan& plan,
                                          const std::function<void(double)>& progress,
                                          std::vector<std::string>& notes);

}  // namespace curvegp
