#include "curvegp/core/curves/sample.h"

#include <algorithm>

namespace curvegp {

bool Grid::operator==(const Grid& other) const {
  return positions_ == other.positions_ || std::ranges::equal(positions(), other.positions());
}

}  // namespace curvegp
