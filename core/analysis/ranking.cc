#include "curvegp/core/analysis/ranking.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "curvegp/core/status.h"
#include "curvegp/core/symmetric_eigen.h"

namespace curvegp {
namespace {

// Adds to `gains` the variance of the target that each candidate would remove. Column r of
// `loadings` is the derivative of point r with respect to the scores, divided by the standard
// deviation of that point's residual.
void AddGains(const Linearization& linear, const Matrix& loadings,
              const std::vector<Measurement>& candidates, Vector& gains) {
  const Matrix whitened = linear.root.transpose() * loadings;
  const Matrix covariances = linear.slopes * whitened;
  for (Index i = 0; i < gains.size(); ++i) {
    const Index first = candidates[i].front();
    const Index second = candidates[i].back();
    const double variance = 1 + whitened.col(first).squaredNorm();
    gains[i] += covariances.col(first).squaredNorm() / variance;
    if (second == first) continue;
    const double overlap = whitened.col(first).dot(whitened.col(second)) / variance;
    gains[i] += (covariances.col(second) - overlap * covariances.col(first)).squaredNorm() /
                (1 + overlap * overlap +
                 (whitened.col(second) - overlap * whitened.col(first)).squaredNorm());
  }
}

// Conditions on one reading by Potter's square-root update, which keeps the covariance positive
// definite however exact the reading.
void ConditionOnReading(const VectorView& loading, Linearization& linear) {
  const Vector whitened = linear.root.transpose() * loading;
  const double stddev = std::sqrt(1 + whitened.squaredNorm());
  const Matrix shrink = Matrix::Identity(whitened.size(), whitened.size()) -
                        whitened * whitened.transpose() / (stddev * (1 + stddev));
  linear.root *= shrink;
  linear.slopes *= shrink;
}

// A matrix with the same slopes^T slopes but no more rows than columns. It gives the same gains for
// less work when the target has many outputs.
Matrix Compressed(const Matrix& slopes) {
  if (slopes.rows() <= slopes.cols()) return slopes;
  const Eigenpairs pairs = LeadingEigenpairs(GramOfColumns(slopes), slopes.cols(), 0);
  return pairs.values.cwiseSqrt().asDiagonal() * pairs.vectors.transpose();
}

}  // namespace

std::vector<Measurement> CandidateMeasurements(const Layout& layout, const Readings& measured) {
  std::vector<bool> known(layout.points());
  for (const Reading& reading : measured) known[reading.row] = true;
  std::vector<Measurement> candidates;
  std::map<double, size_t> at_frequency;
  for (size_t c = 0; c < layout.axes().size(); ++c) {
    const Axis& axis = layout.axes()[c];
    for (Index i = 0; i < axis.size(); ++i) {
      const Index row = layout.curve_rows(c).first + i;
      if (known[row]) continue;
      size_t place = candidates.size();
      if (IsImpedance(axis.name())) {
        place = at_frequency.try_emplace(axis.definition().used[i], place).first->second;
      }
      (place == candidates.size() ? candidates.emplace_back() : candidates[place]).push_back(row);
    }
  }
  return candidates;
}

absl::StatusOr<std::vector<Measurement>> RankByVarianceReduction(
    const CurveDistribution& distribution, std::vector<Measurement> candidates,
    std::vector<Linearization> linearizations, Index count, const Cancelled& cancelled) {
  const Matrix loadings =
      distribution.components * distribution.residual.cwiseInverse().asDiagonal();
  for (Linearization& linear : linearizations) linear.slopes = Compressed(linear.slopes);
  std::vector<Measurement> ranked;
  while (std::ssize(ranked) < count && !candidates.empty()) {
    Vector gains = Vector::Zero(std::ssize(candidates));
    for (const Linearization& linear : linearizations) {
      CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
      AddGains(linear, loadings, candidates, gains);
    }
    const auto best =
        candidates.begin() + (std::max_element(gains.begin(), gains.end()) - gains.begin());
    for (const Index row : *best) {
      for (Linearization& linear : linearizations) ConditionOnReading(loadings.col(row), linear);
    }
    ranked.push_back(*best);
    candidates.erase(best);
  }
  return ranked;
}

}  // namespace curvegp
