#include "curvegp/core/training/task.h"

#include "curvegp/core/status.h"

namespace curvegp {

absl::StatusOr<Task> Task::Of(const TrainingSet& set, const RowList& rows, Vector targets) {
  Groups groups = RestrictGroups(set.groups, rows);
  if (groups.size() < 2) return InvalidArgument("it is known in only one group of rows");
  const Vector none = Vector::Zero(targets.size());
  return Task{set.layout,
              set.inputs(Eigen::indexing::all, rows),
              std::move(targets),
              std::move(groups),
              none,
              none};
}

double Task::GroupsPerRow() const {
  return static_cast<double>(groups.size()) / static_cast<double>(size());
}

Task Task::Subset(const RowList& rows) const {
  return {.layout = layout,
          .inputs = inputs(Eigen::indexing::all, rows),
          .targets = targets(rows),
          .groups = RestrictGroups(groups, rows),
          .imputation_variance = imputation_variance(rows),
          .outlier_variance = outlier_variance(rows)};
}

}  // namespace curvegp
