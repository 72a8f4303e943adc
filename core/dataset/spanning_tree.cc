#include "curvegp/core/dataset/spanning_tree.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "curvegp/core/curves/spread.h"
#include "curvegp/core/dataset/folds.h"
#include "tbb/parallel_invoke.h"

namespace curvegp {
namespace {

constexpr size_t kMostForExact = 1500;
// Of the points nearest to a cut, this many look for a neighbour across it.
constexpr size_t kBridgeCandidates = 16;

// Prim's algorithm. `tree` has one place fewer than `rows`.
void MinimumSpanningTree(const Matrix& points, std::span<const Index> rows, std::span<Edge> tree) {
  for (size_t i = 0; i < tree.size(); ++i) tree[i] = {rows.front(), rows[i + 1], HUGE_VAL};
  Index newest = rows.front();
  for (std::span<Edge> outside = tree; !outside.empty(); outside = outside.subspan(1)) {
    for (Edge& edge : outside) {
      const double length = (points.col(edge.to) - points.col(newest)).norm();
      if (length < edge.length) edge = {newest, edge.to, length};
    }
    std::iter_swap(std::ranges::min_element(outside, {}, &Edge::length), outside.begin());
    newest = outside.front().to;
  }
}

Edge Bridge(const Matrix& points, std::span<const Index> below, std::span<const Index> above) {
  Edge shortest{below.back(), above.front(), HUGE_VAL};
  for (const Index from : below.last(kBridgeCandidates)) {
    for (const Index to : above) {
      const double length = (points.col(to) - points.col(from)).norm();
      if (length < shortest.length) shortest = {from, to, length};
    }
  }
  return shortest;
}

void Join(const Matrix& points, std::span<Index> rows, std::span<Edge> tree) {
  if (rows.size() <= kMostForExact) return MinimumSpanningTree(points, rows, tree);
  Index widest = 0;
  SpreadOfRows(points(Eigen::indexing::all, RowList(rows.begin(), rows.end())))
      .stddev.maxCoeff(&widest);
  std::ranges::stable_sort(rows, {}, [&](Index row) { return points(widest, row); });
  const size_t half = rows.size() / 2;
  tree[half - 1] = Bridge(points, rows.first(half), rows.subspan(half));
  tbb::parallel_invoke([&] { Join(points, rows.first(half), tree.first(half - 1)); },
                       [&] { Join(points, rows.subspan(half), tree.subspan(half)); });
}

}  // namespace

std::vector<Edge> SpanningTree(const Matrix& points) {
  RowList rows = AllRows(points.cols());
  std::vector<Edge> tree(rows.size() - 1);
  // Points of dimension 0 get one constant coordinate to split along. Any tree is minimal for them.
  Join(points.rows() > 0 ? points : Matrix(Matrix::Zero(1, points.cols())), rows, tree);
  return tree;
}

}  // namespace curvegp
