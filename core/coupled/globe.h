#pragma once

#include "curvegp/core/matrix.h"

namespace curvegp {

// Converts a row of longitudes and a row of latitudes, in degrees, to points on the unit sphere,
// along the axes east, north and up at their centre. Distances are then chords, on which every
// kernel is valid, and neither the date line nor a pole is special.
Matrix ToUnitSphere(const Matrix& degrees);

}  // namespace curvegp
