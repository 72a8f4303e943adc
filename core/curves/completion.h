// Imputation: the distribution of a sample's whole curves, given the points that it has measured.
#pragma once

#include <cstdint>
#include <vector>

#include "curvegp/core/curves/distribution.h"

namespace curvegp {

// A CurveDistribution conditioned on readings (thesis 4.12), in time linear in the points. It
// refers to the distribution, which must outlive it. Curves have a row per point of the layout.
class Completion {
 public:
  // With this many pairs, Imputations have exactly the covariance of one cluster's scores.
  static constexpr Index kPairs = CurveDistribution::kMostComponents;

  // `readings` may be empty.
  Completion(const CurveDistribution& distribution, const Layout& layout, Readings readings);

  const Readings& readings() const { return readings_; }

  // The conditional expectations of the principal component scores, and of the curves.
  Vector Scores() const;
  Vector Mean() const;

  // Returns 2 * `pairs` equally weighted curves, one per column, that represent the conditional
  // distribution. They are antithetic pairs, and are deterministic for a `seed`. They spread
  // further when the readings fit the distribution badly, as under a Student's t.
  Matrix Imputations(Index pairs = kPairs, uint64_t seed = 0) const;

  // One random draw from the conditional distribution.
  Vector Draw(uint64_t seed) const;

  // The squared residual that smoothing removes from the readings, on the scale of the outlier
  // statistic Q. It is 0 if the distribution does not smooth.
  double SmoothingResidual() const;

  // The cluster, given the readings, that imputations `pair` and `pairs + pair` come from.
  const CurveDistribution::Cluster& ClusterOf(Index pair, Index pairs) const {
    return ClusterAt((static_cast<double>(pair) + 0.5) / static_cast<double>(pairs));
  }

 private:
  void SetObservationModel(const Layout& layout);
  void Condition();
  const CurveDistribution::Cluster& ClusterAt(double quantile) const;
  // A curve for each row of `scores`, with a row of `innovations` driving its residual.
  Matrix Curves(const Matrix& scores, const Matrix& innovations) const;
  void AddResiduals(const Matrix& scores, const Matrix& innovations, Matrix& scaled) const;

  const CurveDistribution& distribution_;
  Readings readings_;
  // With a column per reading: deviations = loadings^T scores + residual, in units of the
  // residual's standard deviation.
  Matrix loadings_;
  Vector deviations_;
  std::vector<CurveDistribution::Cluster> clusters_;
  double stddev_inflation_ = 1;
};

}  // namespace curvegp
