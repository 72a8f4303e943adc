#pragma once

#include <vector>

#include "curvegp/core/curves/axis.h"

namespace curvegp {

// Savitzky-Golay filter: at each point, a derivative of the least-squares quadratic through
// `window` neighbours. It uses their real coordinates, so the grid may be uneven, and the window
// slides inwards at the ends of each segment.
class SavitzkyGolay {
 public:
  // `derivative` is 0, 1 or 2, with respect to the axis's coordinate.
  SavitzkyGolay(const Axis& axis, int derivative, Index window);

  Vector Apply(const VectorView& values) const;

 private:
  std::vector<Span> windows_;
  // Column i weighs the values in windows_[i].
  Matrix taps_;
};

}  // namespace curvegp
