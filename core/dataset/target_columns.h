// Reading a data set's targets, of each kind, into a table's columns.
#pragma once

#include <string>
#include <vector>

#include "curvegp/core/dataset/training_set.h"

namespace curvegp {

// `table` has its rows. Adds to `notes` what it cut from a curve.
absl::StatusOr<TrainingSet::Column> ReadTarget(const Target& target, const TrainingSet& table,
                                               const TargetTransform& transform,
                                               std::vector<std::string>& notes);

// InvalidArgument unless `index` is that of one of the target's classes.
absl::Status CheckClass(const Target& target, double index);

// The values of a response `curve` at the points of `axis`; NaN where it has none.
absl::StatusOr<Vector> Measured(const Curve& curve, const Axis& axis);

// Tight classes look like repeats of one specimen, and holding one out would leave nothing to learn
// it from. So where a found group holds most of a class, those rows stand alone.
Groups WithoutWholeClasses(const Groups& found, const TrainingSet& table);

}  // namespace curvegp
