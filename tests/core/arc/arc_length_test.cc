#include "curvegp/core/arc/arc_length.h"

#include <cmath>
#include <numbers>

#include "tests/core/process/examples.h"
#include "tests/testing.h"

namespace curvegp {
namespace {

using std::numbers::pi;

constexpr std::string_view kUnitSe = "se(variance=1, lengthscale=1)";

ArcLengthQuery Prior(std::string_view kernel, double duration, bool path = false) {
  return {.model = ModelOf(kernel), .path = path, .from = 0, .to = duration};
}

ArcLengthQuery Posterior(std::string_view kernel, double noise_variance, bool path = false) {
  return {.model = ModelOf(kernel, noise_variance),
          .observations = {Observed(0, 0.2), Observed(0.6, 1), Observed(1.5, 0.1),
                           Observed(2.1, -0.7), Observed(3, 0.4)},
          .path = path};
}

// To the promised accuracy, and within the errors that the two state.
void ExpectSameLength(const ArcLengthQuery& query, const ArcLengthQuery& other) {
  ASSERT_OK_AND_ASSIGN(const ArcLength first, ComputeArcLength(query));
  ASSERT_OK_AND_ASSIGN(const ArcLength second, ComputeArcLength(other));
  const Moments& a = first.length;
  const Moments& b = second.length;
  EXPECT_NEAR(a.mean, b.mean, std::min(1e-6 * b.mean, a.mean_error + b.mean_error));
  EXPECT_NEAR(a.variance, b.variance,
              std::min(1e-4 * b.variance, a.variance_error + b.variance_error));
}

TEST(ArcLength, OfALineWithARandomSlopeIsHalfNormal) {
  ASSERT_OK_AND_ASSIGN(const ArcLength line,
                       ComputeArcLength(Prior("linear(variance=4)", 3, true)));
  EXPECT_NEAR(line.length.mean, 6 * std::sqrt(2 / pi), 1e-7);
  EXPECT_NEAR(line.length.variance, 36 * (1 - 2 / pi), 1e-5);
}

TEST(ArcLength, OfAVeryFlatGraphFollowsFromItsEnergy) {
  ArcLengthQuery query = Prior("matern32(variance=1e-10, lengthscale=1)", 2);
  query.energy = true;
  ASSERT_OK_AND_ASSIGN(const ArcLength flat, ComputeArcLength(query));
  EXPECT_NEAR(flat.length.mean - 2, flat.energy->mean / 2, 1e-14);
  EXPECT_NEAR(4 * flat.length.variance / flat.energy->variance, 1, 1e-5);
}

TEST(ArcLength, OfAVerySteepGraphIsThatOfThePath) {
  ArcLengthQuery graph = Posterior("matern52(variance=1e14, lengthscale=1)", 1e10);
  for (Observation& observation : graph.observations) observation.values *= 1e7;
  ArcLengthQuery path = graph;
  path.path = true;
  ExpectSameLength(graph, path);
}

TEST(ArcLength, OfAnExactlyKnownSineIsItsRiseAndFall) {
  ASSERT_OK_AND_ASSIGN(const ArcLength sine,
                       ComputeArcLength({.model = ModelOf("se(variance=1, lengthscale=2)", 1e-13),
                                         .observations = Measure(Sine, 40, 2 * pi, 0),
                                         .path = true}));
  EXPECT_NEAR(sine.length.mean, 4, 4e-6);
  EXPECT_NEAR(*sine.length_of_mean, 4, 4e-6);
  EXPECT_LT(sine.length.variance, 1e-11);
}

// An observation out of reach changes nothing, but takes the double integral in place of the
// single.
TEST(ArcLength, BothRoutesAgreeOnAPriorUpToAThousandLengthscales) {
  for (const auto& [kernel, duration] :
       {std::pair(kUnitSe, 1000.0),
        {"matern32(variance=1e4, lengthscale=1)", 7},
        {"periodic(variance=2, lengthscale=1, period=3) * "
         "se(lengthscale=20) + matern52(variance=1, lengthscale=2)",
         8}}) {
    SCOPED_TRACE(kernel);
    ArcLengthQuery general = Prior(kernel, duration);
    general.observations = {Observed(-1e4, 1)};
    general.model.noise_variance = 1;
    ExpectSameLength(general, Prior(kernel, duration));
  }
}

TEST(ArcLength, DoesNotChangeOnMuchFinerPanels) {
  for (const std::string_view kernel : {kUnitSe, {"matern32(variance=1, lengthscale=3)"}}) {
    for (const double noise_variance : {0.0, 1e-10, 0.1}) {
      for (const bool path : {false, true}) {
        SCOPED_TRACE(fmt::format("{}, noise {}, path {}", kernel, noise_variance, path));
        ArcLengthQuery fine = Posterior(kernel, noise_variance, path);
        fine.cumulative_times = ToStdVector(Vector::LinSpaced(38, 0, 3));
        ExpectSameLength(Posterior(kernel, noise_variance, path), fine);
      }
    }
  }
}

TEST(ArcLength, DoesNotChangeWhenEveryOneOfManyObservationsEndsAPanel) {
  for (const double noise_stddev : {3e-4, 0.1}) {
    const ArcLengthQuery query{
        .model = ModelOf("matern32(variance=1, lengthscale=5)", noise_stddev * noise_stddev),
        .observations = Measure(Sine, 60, 3, noise_stddev)};
    ArcLengthQuery fine = query;
    for (const Observation& row : query.observations) fine.cumulative_times.push_back(row.time);
    ExpectSameLength(query, fine);
  }
}

TEST(ArcLength, RepeatedTimesActAsTheirMean) {
  ArcLengthQuery twice = Posterior(kUnitSe, 2e-12);
  for (size_t i = 0; i < 5; ++i) {
    twice.observations.push_back(twice.observations[i]);
    twice.observations[i].values[0] += 0.25;
    twice.observations.back().values[0] -= 0.25;
  }
  ExpectSameLength(twice, Posterior(kUnitSe, 1e-12));
}

TEST(ArcLength, ASingularMatrixKeepsThePathOnALine) {
  ArcLengthQuery space = Posterior(kUnitSe, 0, true);
  const Vector direction = Vector{{2, -1, 2}} / 3;
  space.model.coregion = direction * direction.transpose();
  for (Observation& row : space.observations) row.values = (row.values[0] * direction).eval();
  ExpectSameLength(space, Posterior(kUnitSe, 0, true));
}

TEST(ArcLength, DoesNotDependOnTheZeroOfTime) {
  const ArcLengthQuery near = {
      .model = ModelOf(kUnitSe, 0.01),
      .observations = {Observed(0, 1), Observed(1, -2, 1), Observed(2, 0)}};
  ArcLengthQuery far = near;
  for (Observation& observation : far.observations) observation.time += 1.7e12;
  ExpectSameLength(far, near);
}

TEST(ArcLength, OfAFittedTrackHoldsTheTruthWhereThePolylineIsFarOff) {
  const auto track = [](double t) -> Vector { return 100 * Circle(t / 20) + Vector{{5e5, 4e6}}; };
  ASSERT_OK_AND_ASSIGN(
      const ArcLength fitted,
      ComputeArcLength(
          {.model = ModelOf("se"), .observations = Measure(track, 101, 100, 3), .path = true}));
  EXPECT_GT(*fitted.polyline_length, 600);
  EXPECT_LT(*fitted.length_of_mean, fitted.length.mean);
  EXPECT_LT(fitted.quantiles.front().value, 500);
  EXPECT_GT(fitted.quantiles.back().value, 500);
  EXPECT_LT(fitted.length.variance, 25);
}

TEST(ArcLength, AFitIsLessCertainThanTheSameModelGiven) {
  ArcLengthQuery query{.model = ModelOf("matern52"), .observations = Measure(Sine, 12, 9, 0.2)};
  ASSERT_OK_AND_ASSIGN(const ArcLength fitted, ComputeArcLength(query));
  query.model = fitted.model;
  ASSERT_OK_AND_ASSIGN(const ArcLength given, ComputeArcLength(query));
  EXPECT_EQ(fitted.length.mean, given.length.mean);
  EXPECT_GT(fitted.length.variance, 1.1 * given.length.variance);
}

TEST(ArcLength, RefusesWhatHasNoAnswerOrTakesTooLong) {
  EXPECT_TRUE(Refused(ComputeArcLength(Prior("se + matern12", 1)), "no finite length"));
  EXPECT_TRUE(Refused(ComputeArcLength(Prior("se(variance=1)", 1)), "needs its lengthscale"));
  EXPECT_TRUE(Refused(ComputeArcLength(Prior(kUnitSe, -1)), "the lower first"));
  EXPECT_TRUE(Refused(ComputeArcLength(Prior(kUnitSe, 1e9)), "more than the limit"));
  ArcLengthQuery query = Prior(kUnitSe, 1, true);
  query.model.coregion = Matrix{{1, 2}, {2, 1}};
  EXPECT_TRUE(Refused(ComputeArcLength(query), "not positive semi-definite"));
  query.model.coregion = Matrix{{1, 0.5}, {0, 1}};
  EXPECT_TRUE(Refused(ComputeArcLength(query), "symmetric"));
  query.model.coregion = Matrix::Identity(17, 17);
  EXPECT_TRUE(Refused(ComputeArcLength(query), "17 outputs"));
  query = Posterior(kUnitSe, 1);
  query.observations[1].values[0] = std::nan("");
  EXPECT_TRUE(Refused(ComputeArcLength(query), "observation 2"));
}

TEST(ArcLength, StopsAtTheFirstPollThatCancels) {
  ArcLengthQuery query = Posterior(kUnitSe, 0.1);
  query.to = 3000;
  int polls = 0;
  EXPECT_TRUE(Fails(ComputeArcLength(query, [&] { return ++polls >= 60; }),
                    absl::StatusCode::kCancelled, "cancelled"));
  EXPECT_EQ(polls, 60);
}

}  // namespace
}  // namespace curvegp
