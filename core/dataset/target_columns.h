// Reading a data set's targets, of each kind, into a table's columns.
#pragma once

#include <string>
#include <vector>

#include "curvegp/core/dataset/training_set.h"

namespace curvegp {

// Reads `target` for those rows of `table` that have a value; the table's ids and sources must be
// set. Adds a sentence to `notes` if it cuts a response curve's axis short.
absl::StatusOr<TrainingSet::Column> ReadTarget(const Target& target, const TrainingSet& table,
                                               const TabulateOptions& options,
                                               std::vector<std::string>& notes);

// InvalidArgument unless `index` is that of one of the target's classes.
absl::Status CheckClass(const Target& target, double index);

// The values of a response `curve` at the points of `axis`; NaN where it has none.
absl::StatusOr<Vector> Measured(const Curve& curve, const Axis& axis);

// Breaks up detected groups of repeats that are really classes. A tight class looks like repeats of
// one specimen, and holding it out whole would leave nothing to learn it from. So where a group of
// `found` holds most of a class, each of those rows becomes a group of its own.
Groups WithoutWholeClasses(const Groups& found, const TrainingSet& table);

}  // namespace curvegp
