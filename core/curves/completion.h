// What a sample's curves may be, given the points that it has measured.
#pragma once

#include <cstdint>
#include <vector>

#include "curvegp/core/curves/distribution.h"

namespace curvegp {

// A CurveDistribution conditioned on readings (thesis 4.12), in time linear in the points. It
// refers to the distribution, which must outlive it. Curves come as rows of the layout's points.
class Completion {
 public:
  // With this many pairs, Imputations have exactly the covariance of one cluster's scores.
  static constexpr Index kPairs = CurveDistribution::kMostComponents;

  // `readings` may be empty.
  Completion(const CurveDistribution& distribution, const Layout& layout, Readings readings);

  // The conditional expectations.
  Vector Scores() const;
  Vector Mean() const;

  // 2 `pairs` equally likely curves that stand for all: mirrored pairs, the same for one `seed`.
  // They spread further when the readings fit the distribution badly, as under a Student's t.
  Matrix Imputations(Index pairs = kPairs, uint64_t seed = 0) const;

  // One curve at random.
  Vector Draw(uint64_t seed) const;

  // What smoothing takes from the readings, in the units of Novelty::q; 0 if it does not smooth.
  double SmoothingResidual() const;

  // The cluster, given the readings, that imputations `pair` and `pairs + pair` come from.
  const CurveDistribution::Cluster& ClusterOf(Index pair, Index pairs) const {
    return ClusterAt((static_cast<double>(pair) + 0.5) / static_cast<double>(pairs));
  }

 private:
  void Observe(const Layout& layout);
  void Condition();
  const CurveDistribution::Cluster& ClusterAt(double quantile) const;
  // A curve for each row of `scores`, with a row of `shocks` driving its residual.
  Matrix Curves(const Matrix& scores, const Matrix& shocks) const;
  void AddResiduals(const Matrix& scores, const Matrix& shocks, Matrix& scaled) const;

  const CurveDistribution& distribution_;
  Readings readings_;
  // With a column per reading: deviations = loadings^T scores + residual, in units of the
  // residual's standard deviation.
  Matrix loadings_;
  Vector deviations_;
  std::vector<CurveDistribution::Cluster> clusters_;
  double widening_ = 1;
};

}  // namespace curvegp
