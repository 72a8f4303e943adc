#pragma once

#include <vector>

#include "curvegp/core/curves/axis.h"

namespace curvegp {

// Savitzky-Golay filter: at each point, a derivative of the least-squares quadratic through
// `window` neighbours. It uses their real coordinates, so the grid may be uneven, and the window
// slides inwards at the ends of each segment.
//
// A point's taps are a quadratic in the coordinate t, so its output is a combination of the
// window's sums of x, t x and t^2 x. Those are differences of running sums, which makes the memory
// and the time to filter independent of the window.
class SavitzkyGolay {
 public:
  // `derivative` is 0, 1 or 2, with respect to the axis's coordinate.
  SavitzkyGolay(const Axis& axis, int derivative, Index window);

  Vector Apply(const VectorView& values) const;

 private:
  struct Output {
    // Counted from the block's first input.
    Span window;
    Eigen::Vector3d coefficients;
  };
  // The sums and t start again from zero every few windows, so that little is lost to rounding.
  struct Block {
    Index first_input;
    Vector t;
    std::vector<Output> outputs = {};
  };

  std::vector<Block> blocks_;
  Index most_inputs_ = 0;
};

}  // namespace curvegp
