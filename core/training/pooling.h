// Pooling two classifiers of the same rows, as a weighted geometric mean of their probabilities.
#pragma once

#include "curvegp/core/training/task.h"

namespace curvegp {

// Judges summed BinaryClassifier::LogScores on held-out rows. It refers to `task`, whose targets
// are classes.
class Pooling {
 public:
  // `by_class` lists the rows of each class.
  Pooling(const Task& task, const Groups& by_class);

  // The log loss of the labels, in nats, with each group counting as one row.
  double Loss(const Matrix& log_scores) const;

  // The weight of `second`, between 0 and 1, when `first` has the rest.
  double BestShare(const Matrix& first, const Matrix& second) const;

 private:
  const Task& task_;
  // The rows whose class is still seen while their group is held out.
  RowList checkable_;
};

}  // namespace curvegp
