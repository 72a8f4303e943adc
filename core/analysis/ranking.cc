#include "curvegp/core/analysis/ranking.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "curvegp/core/symmetric_eigen.h"

namespace curvegp {
namespace {

// Adds to `gains` the variance that each measurement would remove. A column of `loadings` is a
// row's response to the scores, over its noise.
void AddGains(const Linearization& linear, const Matrix& loadings,
              const std::vector<Measurement>& open, Vector& gains) {
  const Matrix seen = linear.root.transpose() * loadings;
  const Matrix told = linear.slopes * seen;
  for (Index i = 0; i < gains.size(); ++i) {
    const Index first = open[i].front();
    const Index second = open[i].back();
    const double variance = 1 + seen.col(first).squaredNorm();
    gains[i] += told.col(first).squaredNorm() / variance;
    if (second == first) continue;
    const double overlap = seen.col(first).dot(seen.col(second)) / variance;
    gains[i] +=
        (told.col(second) - overlap * told.col(first)).squaredNorm() /
        (1 + overlap * overlap + (seen.col(second) - overlap * seen.col(first)).squaredNorm());
  }
}

// Potter's square-root update, which keeps the covariance positive however exact the reading.
void Learn(const VectorView& loading, Linearization& linear) {
  const Vector seen = linear.root.transpose() * loading;
  const double stddev = std::sqrt(1 + seen.squaredNorm());
  const Matrix shrink = Matrix::Identity(seen.size(), seen.size()) -
                        seen * seen.transpose() / (stddev * (1 + stddev));
  linear.root *= shrink;
  linear.slopes *= shrink;
}

// No more rows than columns, with the same sums of squares.
Matrix Compressed(const Matrix& slopes) {
  if (slopes.rows() <= slopes.cols()) return slopes;
  const Eigenpairs pairs = LeadingEigenpairs(GramOfColumns(slopes), slopes.cols(), 0);
  return pairs.values.cwiseSqrt().asDiagonal() * pairs.vectors.transpose();
}

}  // namespace

std::vector<Measurement> OpenMeasurements(const Layout& layout, const Readings& measured) {
  std::vector<bool> known(layout.points());
  for (const Reading& reading : measured) known[reading.row] = true;
  std::vector<Measurement> open;
  std::map<double, size_t> at_frequency;
  for (size_t c = 0; c < layout.axes().size(); ++c) {
    const Axis& axis = layout.axes()[c];
    for (Index i = 0; i < axis.size(); ++i) {
      const Index row = layout.curve_rows(c).first + i;
      if (known[row]) continue;
      size_t place = open.size();
      if (IsImpedance(axis.name())) {
        place = at_frequency.try_emplace(axis.definition().used[i], place).first->second;
      }
      (place == open.size() ? open.emplace_back() : open[place]).push_back(row);
    }
  }
  return open;
}

std::vector<Measurement> Rank(const CurveDistribution& distribution, std::vector<Measurement> open,
                              std::vector<Linearization> cases, Index count) {
  const Matrix loadings =
      distribution.components * distribution.residual.cwiseInverse().asDiagonal();
  for (Linearization& linear : cases) linear.slopes = Compressed(linear.slopes);
  std::vector<Measurement> ranked;
  while (std::ssize(ranked) < count && !open.empty()) {
    Vector gains = Vector::Zero(std::ssize(open));
    for (const Linearization& linear : cases) AddGains(linear, loadings, open, gains);
    const auto best = open.begin() + (std::max_element(gains.begin(), gains.end()) - gains.begin());
    for (const Index row : *best) {
      for (Linearization& linear : cases) Learn(loadings.col(row), linear);
    }
    ranked.push_back(*best);
    open.erase(best);
  }
  return ranked;
}

}  // namespace curvegp
