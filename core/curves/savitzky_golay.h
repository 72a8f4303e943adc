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
  // The filter is a banded matrix, kept in blocks of as many rows as fill the registers.
  static constexpr Index kRows = 8;
  struct Block {
    Index first_input;
    Eigen::Matrix<double, kRows, Eigen::Dynamic> taps;
  };

  std::vector<Block> blocks_;
};

}  // namespace curvegp
