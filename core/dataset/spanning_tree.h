#pragma once

#include <vector>

#include "curvegp/core/matrix.h"

namespace curvegp {

struct Edge {
  Index from;
  Index to;
  double length = 0;
};

// A spanning tree of the columns of `points`. It is the Euclidean minimum spanning tree for up to
// 1,500 points. Larger sets are halved recursively down to that size, which takes O(n log n) time
// and separates only a few near neighbours.
std::vector<Edge> SpanningTree(const Matrix& points);

}  // namespace curvegp
