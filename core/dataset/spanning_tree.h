#pragma once

#include <vector>

#include "curvegp/core/matrix.h"

namespace curvegp {

struct Edge {
  Index from;
  Index to;
  double length = 0;
};

// A tree that joins the columns of `points`: the shortest, for up to 1,500 of them. More are halved
// until they are that few, which takes O(n log n) time and parts only a few near neighbours.
std::vector<Edge> SpanningTree(const Matrix& points);

}  // namespace curvegp
