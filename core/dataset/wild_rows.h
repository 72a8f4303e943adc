// Rows so far from all the others that they can only be mistakes: a curve in another unit, or a
// code such as -999 for a missing covariate. One of them would set the scale of every feature.
#pragma once

#include <string>
#include <vector>

#include "curvegp/core/dataset/training_set.h"

namespace curvegp {

// The rows of `set` that are not wild. A far row is kept if its reference value is as unusual, as a
// blank's or a strong standard's is. Adds to `notes` sentences that name the other far rows.
RowList TameRows(const TrainingSet& set, std::vector<std::string>& notes);

// "id 3, 17, 40", for those of the set's `rows` that a note has room for.
std::string ListIds(const TrainingSet& set, const RowList& rows);

}  // namespace curvegp
