// What a query can ask for beside the mean and variance.
#include <cmath>
#include <numbers>

#include "curvegp/core/arc/arc_length.h"
#include "tests/core/process/examples.h"
#include "tests/testing.h"

namespace curvegp {
namespace {

using std::numbers::pi;

TEST(LengthDistribution, OfARandomLineInThePlaneIsRayleigh) {
  ArcLengthQuery query{.model = ModelOf("linear(variance=1)"),
                       .path = true,
                       .from = 0,
                       .to = 1,
                       .quantile_levels = {0.025, 0.5, 0.975},
                       .thresholds = {-1, 1, 3}};
  query.model.coregion = Matrix::Identity(2, 2);
  ASSERT_OK_AND_ASSIGN(const ArcLength line, ComputeArcLength(query));
  for (const auto& [level, length, error] : line.quantiles) {
    EXPECT_NEAR(length, std::sqrt(-2 * std::log(1 - level)), std::min(2 * error, 0.01 * length));
  }
  for (const auto& [threshold, probability, error] : line.exceedances) {
    EXPECT_NEAR(probability, threshold < 0 ? 1 : std::exp(-threshold * threshold / 2), 2 * error);
  }
}

TEST(LengthDistribution, OfALongCurveIsNearlyNormal) {
  ASSERT_OK_AND_ASSIGN(const ArcLength curve,
                       ComputeArcLength({.model = ModelOf("se(variance=1, lengthscale=1)"),
                                         .from = 0,
                                         .to = 1000,
                                         .quantile_levels = {0.975}}));
  EXPECT_NEAR((curve.quantiles[0].value - curve.length.mean) / std::sqrt(curve.length.variance),
              1.96, 0.1);
}

TEST(Energy, OfASquaredExponentialPriorHasTheClosedForm) {
  ASSERT_OK_AND_ASSIGN(const ArcLength curve,
                       ComputeArcLength({.model = ModelOf("se(variance=1, lengthscale=1)"),
                                         .from = 0,
                                         .to = 20,
                                         .energy = true}));
  EXPECT_NEAR(curve.energy->mean, 20, 1e-12);
  // Four times the integral of (20 - x) (1 - x^2)^2 exp(-x^2) over x > 0.
  EXPECT_NEAR(curve.energy->variance, 4 * (20 * 3 * std::sqrt(pi) / 8 - 0.5), 1e-8);
}

TEST(CumulativeLength, EqualsTheLengthOfEachShorterCurve) {
  for (const auto& observations : {Measure(Sine, 4, 3, 0.1), {}}) {
    ArcLengthQuery query{.model = ModelOf("matern52(variance=1, lengthscale=1)", 0.01),
                         .observations = observations,
                         .from = 1,
                         .to = 4,
                         .cumulative_times = {2.5, 1, 4}};
    ASSERT_OK_AND_ASSIGN(const ArcLength whole, ComputeArcLength(query));
    query.to = 2.5;
    query.cumulative_times.clear();
    ASSERT_OK_AND_ASSIGN(const ArcLength part, ComputeArcLength(query));
    EXPECT_NEAR(whole.cumulative[0].mean, part.length.mean, 1e-7);
    EXPECT_NEAR(whole.cumulative[0].variance / part.length.variance, 1, 1e-5);
    EXPECT_EQ(whole.cumulative[1].mean, 0);
    EXPECT_EQ(whole.cumulative[2].variance, whole.length.variance);
  }
}

TEST(PolylineLength, SortsAveragesAndStopsAtTheEndsOfTheInterval) {
  ASSERT_OK_AND_ASSIGN(
      const ArcLength curve,
      ComputeArcLength({.model = ModelOf("se(variance=9, lengthscale=3)", 1),
                        .observations = {Observed(3, 3), Observed(0, 0), Observed(6, 0),
                                         Observed(3, 5), Observed(1, 9, 1)},
                        .to = 4.5}));
  EXPECT_NEAR(*curve.polyline_length, 7.5, 1e-14);
}

TEST(ExpectedLength, GivesTheLengthscaleOfAPathInClosedForm) {
  ASSERT_OK_AND_ASSIGN(const ArcLength path, ComputeArcLength({.model = ModelOf("se(variance=4)"),
                                                               .path = true,
                                                               .from = 0,
                                                               .to = 3,
                                                               .expected_length = 50}));
  EXPECT_NEAR(*path.model.kernel[0][0].lengthscale, 3 * 2 * std::sqrt(2 / pi) / 50, 1e-8);
}

TEST(ExpectedLength, GivesTheVarianceOfACurveThroughWaypoints) {
  ArcLengthQuery query{.model = ModelOf("matern32(lengthscale=1)", 0),
                       .observations = Measure(Sine, 5, 4, 0),
                       .expected_length = 9};
  ASSERT_OK_AND_ASSIGN(const ArcLength solved, ComputeArcLength(query));
  query.model = solved.model;
  query.expected_length.reset();
  EXPECT_NEAR(ComputeArcLength(query)->length.mean, 9, 1e-6);
}

TEST(ExpectedLength, RefusesALengthOutOfReachAndAnUnclearUnknown) {
  ArcLengthQuery query{
      .model = ModelOf("se(lengthscale=1)"), .from = 0, .to = 2, .expected_length = 1.5};
  EXPECT_TRUE(Refused(ComputeArcLength(query), "the nearest found is 2"));
  query.model = ModelOf("se");
  EXPECT_TRUE(Refused(ComputeArcLength(query), "one variance or one length scale"));
}

}  // namespace
}  // namespace curvegp
