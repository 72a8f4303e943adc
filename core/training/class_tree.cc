#include "curvegp/core/training/class_tree.h"

#include <algorithm>

#include "curvegp/core/curves/basis.h"
#include "curvegp/core/curves/spread.h"
#include "curvegp/core/gp/cholesky.h"

namespace curvegp {
namespace {

constexpr Index kTreeRows = 600;
constexpr Index kTreeComponents = 30;
// This share of the scores' mean variance keeps the scatter within classes invertible.
constexpr double kTreeRidge = 1e-4;

// The classes' means, where the scatter within classes is the same in all directions.
Matrix Centroids(const Matrix& inputs, const Groups& by_class) {
  const Index classes = std::ssize(by_class);
  RowList rows;
  std::vector<Span> spans;
  for (const RowList& all : by_class) {
    const RowList some = Subsample(all, kTreeRows / classes);
    spans.push_back({std::ssize(rows), std::ssize(some)});
    rows.insert(rows.end(), some.begin(), some.end());
  }
  Matrix scores = inputs(Eigen::indexing::all, rows);
  const Spread spread = SpreadOfRows(scores);
  scores = spread.InverseStddev().asDiagonal() * (scores.colwise() - spread.mean);
  const Index limit = std::clamp<Index>((scores.cols() - classes) / 3, 2, kTreeComponents);
  const Matrix components = PrincipalComponents(scores, Vector::Ones(scores.rows()), limit);
  if (components.cols() == 0) return Matrix::Zero(1, classes);
  scores = components.transpose() * scores;

  const double ridge = kTreeRidge * scores.squaredNorm() / static_cast<double>(scores.rows());
  Matrix centroids(scores.rows(), classes);
  for (Index c = 0; c < classes; ++c) {
    auto own = scores.middleCols(spans[c].first, spans[c].size);
    centroids.col(c) = own.rowwise().mean();
    own.colwise() -= centroids.col(c);
  }
  Matrix scatter = scores * scores.transpose();
  scatter.diagonal().array() += ridge;
  const absl::StatusOr<Cholesky> within = Cholesky::Factor(std::move(scatter));
  return within.ok() ? within->Whiten(centroids) : centroids;
}

struct Cluster {
  RowList classes;
  Vector centroid;

  double size() const { return static_cast<double>(classes.size()); }
};

// Ward's criterion keeps the tree shallow, so that most classifiers have few rows.
double Distance(const Cluster& a, const Cluster& b) {
  return (a.centroid - b.centroid).squaredNorm() * a.size() * b.size() / (a.size() + b.size());
}

std::pair<size_t, size_t> Closest(const std::vector<Cluster>& clusters) {
  std::pair<size_t, size_t> best(0, 1);
  for (size_t a = 0; a < clusters.size(); ++a) {
    for (size_t b = a + 1; b < clusters.size(); ++b) {
      if (Distance(clusters[a], clusters[b]) <
          Distance(clusters[best.first], clusters[best.second]))
        best = {a, b};
    }
  }
  return best;
}

}  // namespace

std::vector<std::vector<int>> ClassTree(const Matrix& inputs, const Groups& by_class) {
  if (by_class.size() == 2) return {{1, -1}};
  const Matrix centroids = Centroids(inputs, by_class);
  std::vector<Cluster> clusters;
  for (Index c = 0; c < centroids.cols(); ++c) clusters.push_back({{c}, centroids.col(c)});

  std::vector<std::vector<int>> tree;
  while (clusters.size() > 1) {
    const auto [a, b] = Closest(clusters);
    Cluster& first = clusters[a];
    const Cluster& second = clusters[b];
    std::vector<int>& sides = tree.emplace_back(by_class.size(), 0);
    for (const Index c : first.classes) sides[c] = 1;
    for (const Index c : second.classes) sides[c] = -1;
    first.centroid +=
        second.size() / (first.size() + second.size()) * (second.centroid - first.centroid);
    first.classes.insert(first.classes.end(), second.classes.begin(), second.classes.end());
    clusters.erase(clusters.begin() + static_cast<Index>(b));
  }
  std::ranges::reverse(tree);
  return tree;
}

}  // namespace curvegp
