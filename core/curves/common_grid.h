// Choosing one grid for curves that may each have their own.
#pragma once

#include <span>

#include "curvegp/core/curves/sample.h"

namespace curvegp {

// Returns the first of these that exists:
//
//   1. the most common grid, if a tenth of the curves have it; or the fullest one that holds it and
//      is as common as that. A grid of under eight points needs a majority,
//   2. the fullest grid, if most curves can be interpolated onto it,
//   3. the positions that recur, if they make up nearly all: a table with empty cells,
//   4. even steps over the range of all.
//
// `grids` are in one unit, are not empty, and pass AscendingOrder.
Grid CommonGrid(std::span<const Grid> grids, bool logarithmic);

}  // namespace curvegp
