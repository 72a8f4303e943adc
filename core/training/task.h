#pragma once

#include "absl/status/statusor.h"
#include "curvegp/core/dataset/training_set.h"
#include "curvegp/core/gp/posterior.h"

namespace curvegp {

// The rows that one latent function is learned from: a number, one score of a curve, or one split
// between two sets of classes. Vectors have an entry for each column of `inputs`.
struct Task {
  // InvalidArgument if `rows` all belong to one group, which leaves nothing to hold out.
  static absl::StatusOr<Task> Of(const TrainingSet& set, const RowList& rows, Vector targets);

  const Layout& layout;
  Matrix inputs;
  // Standardised numbers, or labels of 1 and -1.
  Vector targets;
  Groups groups;
  // Noise variance that is known rather than fitted. The first comes from points that a curve
  // lacks, and the second downweights a reference value that the other rows contradict.
  Vector imputation_variance;
  Vector outlier_variance;

  Index size() const { return targets.size(); }
  // The share of the rows that count as independent: 1 where no row repeats another.
  double GroupsPerRow() const;
  Task Subset(const RowList& rows) const;
};

// For each row of a task, the prediction of a model that had seen nothing of the row's group,
// neither when it was conditioned nor when its hyperparameters were fitted. The variance includes
// noise. Weights, calibration and the stated error come from these alone.
struct OutOfFold : Marginals {};

}  // namespace curvegp
