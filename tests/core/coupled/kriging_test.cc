#include "curvegp/core/coupled/kriging.h"

#include <cmath>
#include <numbers>

#include "tests/core/process/examples.h"
#include "tests/testing.h"

namespace curvegp {
namespace {

constexpr std::string_view kUnitSe = "se(variance=1, lengthscale=1)";

TEST(Kriging, OneSlopeGivesTheClosedForm) {
  ASSERT_OK_AND_ASSIGN(const Kriging result, Krige({.model = ModelOf(kUnitSe, 0.25),
                                                    .observations = {Observed(1, 2, 1)},
                                                    .times = {1.5}}));
  const double cross = 0.5 * std::exp(-0.125);
  EXPECT_NEAR(result.points[0].mean, cross * 2 / 1.25, 1e-14);
  EXPECT_NEAR(result.points[0].stddev, std::sqrt(1 - cross * cross / 1.25), 1e-14);
  EXPECT_FALSE(result.fitted);
}

TEST(Kriging, DerivativesAtOneTimeExtendAFunctionLikeItsTaylorSeries) {
  KrigingQuery query{.model = ModelOf("se(variance=1, lengthscale=2)", 0), .times = {0.7}};
  for (int order = 0; order <= kMaxDerivativeOrder; ++order) {
    query.observations.push_back(Observed(0, std::sin(order * std::numbers::pi / 2), order));
  }
  query.derivative = 2;
  ASSERT_OK_AND_ASSIGN(const Kriging result, Krige(query));
  EXPECT_NEAR(result.points[0].mean, -std::sin(0.7), 1e-6);
}

TEST(Kriging, ADriftReproducesAPolynomialFarFromTheObservations) {
  constexpr double kEpoch = 1.7e9;
  // 1 + 2 x + 3 x^2.
  KrigingQuery query{.model = ModelOf("matern52(variance=1, lengthscale=1)", 0.01),
                     .observations = {Observed(kEpoch, 1), Observed(kEpoch + 1, 8, 1),
                                      Observed(kEpoch + 2, 6, 2), Observed(kEpoch + 3, 34)},
                     .times = {kEpoch + 10, kEpoch + 20},
                     .integrals = {{kEpoch, kEpoch + 10}}};
  query.model.drift_degree = 2;
  ASSERT_OK_AND_ASSIGN(const Kriging result, Krige(query));
  EXPECT_NEAR(result.points[0].mean, 321, 1e-9);
  EXPECT_NEAR(result.integrals[0].mean, 1110, 1e-9);
  EXPECT_GT(result.points[1].stddev, 3 * result.points[0].stddev);
}

TEST(Kriging, AnIntegralGivesTheClosedForm) {
  ASSERT_OK_AND_ASSIGN(const Kriging result, Krige({.model = ModelOf(kUnitSe, 0),
                                                    .observations = {Observed(1, 3)},
                                                    .integrals = {{0, 7}}}));
  const auto from_zero = [](double x) {
    return std::sqrt(std::numbers::pi / 2) * std::erf(x / std::numbers::sqrt2);
  };
  const double cross = from_zero(1) + from_zero(6);
  const double prior = 2 * (7 * from_zero(7) + std::exp(-24.5) - 1);
  EXPECT_NEAR(result.integrals[0].mean, 3 * cross, 1e-13);
  EXPECT_NEAR(result.integrals[0].stddev, std::sqrt(prior - cross * cross), 1e-12);
}

TEST(Kriging, TheIntegralOfTheSlopeIsTheDifferenceOfTheEnds) {
  for (const std::string_view kernel : {"matern32(variance=1, lengthscale=0.5)",
                                        "poly(variance=1, offset=1) * se(lengthscale=1)"}) {
    KrigingQuery query{.model = ModelOf(kernel, 0),
                       .observations = {Observed(0, 1), Observed(0.4, 2, 1), Observed(1.1, -1)},
                       .times = {2}};
    ASSERT_OK_AND_ASSIGN(const Kriging end, Krige(query));
    query.derivative = 1;
    query.integrals = {{0, 2}};
    ASSERT_OK_AND_ASSIGN(const Kriging rise, Krige(query));
    EXPECT_NEAR(rise.integrals[0].mean, end.points[0].mean - 1, 1e-11) << kernel;
    EXPECT_NEAR(rise.integrals[0].stddev, end.points[0].stddev, 1e-11) << kernel;
  }
}

TEST(Kriging, RepeatsAreAveragedByTheirPrecision) {
  KrigingQuery query{.model = ModelOf(kUnitSe, 3e-14),
                     .observations = {Observed(0, 1), Observed(0, 5)},
                     .times = {0}};
  query.observations[0].noise_variance = 1e-14;
  EXPECT_NEAR(Krige(query)->points[0].mean, 2, 1e-12);
}

TEST(Kriging, FitsExactValuesAndIntegratesThem) {
  ASSERT_OK_AND_ASSIGN(const Kriging result, Krige({.model = ModelOf("se", 0),
                                                    .observations = Measure(Sine, 12, 3, 0),
                                                    .integrals = {{0, 3}}}));
  EXPECT_TRUE(result.fitted);
  EXPECT_NEAR(result.integrals[0].mean, 1 - std::cos(3), 1e-6);
}

TEST(Kriging, RefusesADriftThatTheObservationsLeaveFree) {
  KrigingQuery query{.model = ModelOf(kUnitSe, 0.1),
                     .observations = {Observed(0, 1, 1), Observed(1, 1, 1)},
                     .times = {0}};
  query.model.drift_degree = 1;
  EXPECT_TRUE(Refused(Krige(query), "its constant is left free"));
  // A parabola through two points has the slope of their chord midway, whatever its curvature.
  query.observations = {Observed(0, 1), Observed(2, 1), Observed(1, 0, 1)};
  query.model.drift_degree = 2;
  EXPECT_TRUE(Refused(Krige(query), "its term in t^2 is left free"));
}

TEST(Kriging, RefusesExactObservationsThatNoPathCanMeet) {
  KrigingQuery query{
      .model = ModelOf(kUnitSe, 0), .observations = {Observed(0, 1), Observed(0, 2)}, .times = {0}};
  EXPECT_TRUE(Refused(Krige(query), "two observations at t = 0 differ"));
  query.observations = Measure(Sine, 100, 1, 0.1);
  EXPECT_TRUE(Refused(Krige(query), "Raise the noise variance"));
}

}  // namespace
}  // namespace curvegp
