#pragma once

#include <vector>

#include "curvegp/core/dataset/folds.h"

namespace curvegp {

// The BinaryClassifier::sides of a tree over the classes, root first. `by_class` lists the columns
// of `inputs` in each class, and no class is empty. Classes whose curves are most alike, for how
// much they vary within a class, are parted last.
std::vector<std::vector<int>> ClassTree(const Matrix& inputs, const Groups& by_class);

}  // namespace curvegp
