// Paths that stop or change their pace.
#include "curvegp/core/arc/clock.h"

#include <algorithm>
#include <cmath>

#include "Eigen/Cholesky"
#include "curvegp/core/arc/arc_length.h"
#include "curvegp/core/arc/track_filter.h"
#include "tests/core/process/examples.h"
#include "tests/testing.h"

namespace curvegp::arc {
namespace {

TEST(TrackFilter, GivesTheLikelihoodOfTheDenseCovariance) {
  const TrackModel model{2, 3, 0.1, 0.5, 4};
  const std::vector<Observation> fixes = Measure(Circle, 7, 6, 0.3);
  const std::vector<double> readings = {0, 1, 1.5, 1.5, 1.5, 3.5, 4.5};
  TrackFilter filter(model, fixes[0]);
  double filtered = 0;
  for (size_t i = 1; i < fixes.size(); ++i) {
    filtered += filter.Advance(model, fixes[i], readings[i] - readings[i - 1]);
  }

  // Half the variance of the difference of two fixes.
  const auto variogram = [&](Index i, Index j) {
    const double moved = std::abs(readings[i] - readings[j]) / model.velocity_timescale;
    const double waited = std::abs(fixes[i].time - fixes[j].time) / model.bias_timescale;
    return model.velocity_variance * std::pow(model.velocity_timescale, 2) *
               (moved + std::expm1(-moved)) -
           model.bias_variance * std::expm1(-waited) + (i == j ? 0 : model.noise_variance);
  };
  const Eigen::LLT<Matrix> dense(Matrix::NullaryExpr(6, 6, [&](Index i, Index j) {
    return variogram(i + 1, 0) + variogram(j + 1, 0) - variogram(i + 1, j + 1);
  }));
  const Matrix steps = Matrix::NullaryExpr(
      6, 2, [&](Index i, Index k) { return fixes[i + 1].values[k] - fixes[0].values[k]; });
  EXPECT_NEAR(filtered,
              dense.matrixL().solve(steps).squaredNorm() / 2 +
                  2 * dense.matrixLLT().diagonal().array().log().sum(),
              1e-10);
}

TEST(Clock, MergesTheFixesOfAStopAndMeasuresTheirScatter) {
  Clock clock;
  clock.Append({0, 2}, 0.5);
  clock.Append({2, 13}, 0);
  std::vector<Observation> rows = {Observed(1, 9), Observed(5, 9, 1), Observed(15, 9)};
  for (int t = 2; t <= 13; ++t) rows.push_back(Observed(t, t % 2));
  const std::vector<Observation> retimed = clock.Retime(rows);
  ASSERT_EQ(retimed.size(), 3);
  EXPECT_EQ(retimed[0].time, 0.5);
  EXPECT_EQ(retimed[1].time, 3);
  EXPECT_EQ(retimed[2].time, 1);
  EXPECT_NEAR(retimed[2].values[0], 0.5, 1e-15);
  EXPECT_NEAR(*clock.VarianceInStops(rows), 3.0 / 11, 1e-15);

  for (Observation& row : rows) row.values[0] = row.time > 12 ? 1 : 0;
  EXPECT_EQ(clock.VarianceInStops(rows), std::nullopt);
}

// Along a circle at the speed 10 until t = 100, at rest until 200, and at the speed 2.5 until 300.
ArcLengthQuery StopAndGo() {
  const auto place = [](double t) -> Vector {
    return 500 * Circle((10 * std::min(t, 100.0) + 2.5 * std::max(t - 200, 0.0)) / 500);
  };
  return {
      .model = ModelOf("matern52"), .observations = Measure(place, 151, 300, 0.5), .path = true};
}

TEST(MovingTime, LengthsEnergyAndSpeedAreThoseOfRealTime) {
  ArcLengthQuery query = StopAndGo();
  query.cumulative_times = {50, 120, 180};
  query.energy = true;
  query.density_time = 250;
  query.density_speeds = {2.5, 10};
  ASSERT_OK_AND_ASSIGN(const ArcLength track, ComputeArcLength(query));
  EXPECT_TRUE(track.model.moving_time);
  EXPECT_NEAR(track.length.mean, 1250, 3);
  EXPECT_NEAR(track.cumulative[0].mean, 500, 2);
  EXPECT_NEAR(track.cumulative[1].mean, 1000, 2);
  EXPECT_EQ(track.cumulative[1].mean, track.cumulative[2].mean);
  EXPECT_NEAR(track.energy->mean, 100 * (10 * 10 + 2.5 * 2.5), 100);
  EXPECT_GT(track.densities[0].value, 1);
  EXPECT_LT(track.densities[1].value, 1e-6);
}

TEST(MovingTime, AnIntervalWithinAStopHasNoLength) {
  ArcLengthQuery query = StopAndGo();
  query.from = 120;
  query.to = 180;
  query.energy = true;
  ASSERT_OK_AND_ASSIGN(const ArcLength track, ComputeArcLength(query));
  EXPECT_EQ(track.length.mean, 0);
  EXPECT_EQ(track.quantiles.back().value, 0);
  EXPECT_EQ(track.energy->mean, 0);
}

TEST(MovingTime, AGapInAMovingTrackAddsItsArcAndNotItsChord) {
  const auto place = [](double t) -> Vector { return 100 * Circle(t / 10); };
  ArcLengthQuery query{
      .model = ModelOf("matern52"), .observations = Measure(place, 121, 120, 0.3), .path = true};
  std::erase_if(query.observations, [](const auto& row) { return row.time > 50 && row.time < 70; });
  ASSERT_OK_AND_ASSIGN(const ArcLength track, ComputeArcLength(query));
  EXPECT_LT(*track.polyline_length, 1175);
  EXPECT_NEAR(track.length.mean, 1200, 8);
}

TEST(MovingTime, AKernelWithAGivenValueKeepsRealTime) {
  ArcLengthQuery query = StopAndGo();
  query.model = ModelOf("matern52(lengthscale=80)");
  ASSERT_OK_AND_ASSIGN(const ArcLength track, ComputeArcLength(query));
  EXPECT_FALSE(track.model.moving_time);
  query.model.moving_time = true;
  query.path = false;
  EXPECT_TRUE(Refused(ComputeArcLength(query), "for a path"));
}

}  // namespace
}  // namespace curvegp::arc
