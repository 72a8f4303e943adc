#include "curvegp/core/coupled/trend.h"

#include "tests/core/coupled/networks.h"

namespace curvegp {
namespace {

constexpr double kLeastVariance = 1e-8;

// Centred on its first `seen` values, and unknown after them.
Vector Hide(const Vector& series, Index seen) {
  Vector hidden = series.array() - series.head(seen).mean();
  hidden.tail(series.size() - seen).setConstant(kGap);
  return hidden;
}

TEST(Trend, ContinuesAnExactLineAndCycleAcrossGaps) {
  const Eigen::ArrayXd times = Eigen::ArrayXd::LinSpaced(150, 0, 149);
  const Vector truth = 0.05 * times + (0.37 * times + 1).sin();
  Vector series = Hide(truth, 100);
  const double mean = truth[0] - series[0];
  series.segment(40, 7).setConstant(kGap);
  EXPECT_LT((FitTrend(series, kLeastVariance).mean.array() + mean - truth.array()).abs().maxCoeff(),
            1e-3);
}

TEST(Trend, HasTheVarianceOfItsErrorsUnderPersistentNoise) {
  const Eigen::ArrayXd times = Eigen::ArrayXd::LinSpaced(400, 0, 399);
  const Vector truth = 0.05 * times + 4 * (0.5 * times).sin();
  const Matrix noise = Persistent(400, 100, 0.5, 1);
  double squares = 0;
  double variances = 0;
  for (const auto draw : noise.colwise()) {
    const Vector series = truth + draw;
    const Trend trend = FitTrend(Hide(series, 300), kLeastVariance);
    const Vector errors = (trend.mean - truth).array() + series.head(300).mean();
    squares += errors.tail(100).squaredNorm();
    variances += trend.variance.tail(100).sum();
  }
  EXPECT_NEAR(squares / variances, 1, 0.35);
}

TEST(Trend, IsSeldomFoundInAStationaryAutoregression) {
  const Matrix noise = Persistent(200, 100, 0.7, 2);
  int found = 0;
  for (const auto draw : noise.colwise()) {
    found += FitTrend(Hide(draw, 200), kLeastVariance).mean.isZero(0) ? 0 : 1;
  }
  EXPECT_LT(found, 10);
}

TEST(Trend, OfLessThanOneWaveIsOnlyUncertain) {
  const Vector wave = Eigen::ArrayXd::LinSpaced(300, 0, 5).cos();
  const Trend trend = FitTrend(Hide(wave + 0.01 * RandomMatrix(300, 1, 3), 200), kLeastVariance);
  EXPECT_TRUE(trend.mean.isZero(0));
  EXPECT_GT(trend.variance[299], 1);
}

}  // namespace
}  // namespace curvegp
