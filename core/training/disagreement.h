// Telling wrong reference values from a shift. A blunder says nothing about the errors on new
// samples. Rows that disagree together say that the model can be that far off.
#pragma once

#include "curvegp/core/training/task.h"

namespace curvegp {

// Each list ascends.
struct Disagreement {
  // Too far from their predictions to be believed, each on its own.
  RowList suspects;
  // As far off, but together: many in one direction, or several of one group.
  RowList shifted;
  // All rows but the grossest suspects, which intervals should not allow for.
  RowList credible;
};

Disagreement FindDisagreement(const Task& task, const OutOfFold& predicted);

}  // namespace curvegp
