#include <cmath>
#include <numbers>

#include "curvegp/core/arc/density.h"
#include "curvegp/core/arc/exact_speed.h"
#include "curvegp/core/arc/nakagami_speed.h"
#include "tests/testing.h"

namespace curvegp::arc {
namespace {

using std::numbers::pi;

AxisArray Filled(Index axes, double value) { return AxisArray::Constant(axes, value); }
double NormalDensity(double z) { return std::exp(-z * z / 2) / std::sqrt(2 * pi); }

TEST(ExactSpeed, MatchesTheClosedFormsOfOneAxisAtEveryCorrelation) {
  const ExactSpeed speed(1);
  const Marginal unit = speed.At({Filled(1, 0), Filled(1, 1)});
  EXPECT_NEAR(unit.mean, std::sqrt(2 / pi), 2e-8);
  for (const double r : {-1.0, -0.9999, -0.6, 0.001, 0.3, 0.8, 0.95, 1.0}) {
    EXPECT_NEAR(speed.Covariance(unit, unit, Filled(1, r)),
                2 / pi * (std::sqrt(1 - r * r) + r * std::asin(r) - 1), 5e-7)
        << r;
  }
}

TEST(ExactSpeed, MatchesTheBesselFormOfAGraphFromFlatToSteep) {
  for (const double variance : {1e-3, 0.1, 1.0, 1e2, 1e6, 1e12}) {
    const double x = 1 / (4 * variance);
    const double expected = std::exp(x) * (std::cyl_bessel_k(0, x) + std::cyl_bessel_k(1, x)) /
                            (2 * std::sqrt(2 * pi * variance));
    EXPECT_NEAR(ExactSpeed(1).At({Filled(1, 0), Filled(1, variance), 1}).mean / expected, 1, 2e-8);
  }
}

// The trapezoid rule over two standard normal variables.
double BruteForceCovariance(const Slope& a, const Slope& b, double correlation) {
  constexpr double kStep = 0.04;
  double sum_a = 0;
  double sum_b = 0;
  double sum_both = 0;
  for (double x = -8; x < 8; x += kStep) {
    for (double y = -8; y < 8; y += kStep) {
      const double weight = kStep * kStep * NormalDensity(x) * NormalDensity(y);
      const double z = correlation * x + std::sqrt(1 - correlation * correlation) * y;
      const double speed_a = std::hypot(1, a.mean[0] + std::sqrt(a.variance[0]) * x);
      const double speed_b = std::hypot(1, b.mean[0] + std::sqrt(b.variance[0]) * z);
      sum_a += weight * speed_a;
      sum_b += weight * speed_b;
      sum_both += weight * speed_a * speed_b;
    }
  }
  return sum_both - sum_a * sum_b;
}

TEST(ExactSpeed, MatchesBruteForceWithMeansAndUnequalVariances) {
  const ExactSpeed speed(1);
  for (const double scale : {0.01, 1.0, 30.0}) {
    const Slope a{Filled(1, 1.5), Filled(1, scale), 1};
    const Slope b{Filled(1, -0.4), Filled(1, scale / 4), 1};
    for (const double correlation : {-0.99, 0.2, 0.7, 1.0}) {
      EXPECT_NEAR(speed.Covariance(speed.At(a), speed.At(b), Filled(1, correlation * scale / 2)),
                  BruteForceCovariance(a, b, correlation), 3e-7 * scale);
    }
  }
}

TEST(ExactSpeed, AgreesWithNakagamiWhereThatIsExactInEveryDimension) {
  for (Index axes = 1; axes <= kMaxOutputs; ++axes) {
    const Slope slope{Filled(axes, 0), Filled(axes, 2)};
    const ExactSpeed exact(axes);
    const NakagamiSpeed nakagami;
    const Marginal ours = exact.At(slope);
    const Marginal theirs = nakagami.At(slope);
    EXPECT_NEAR(ours.mean / theirs.mean, 1, 2e-8);
    for (const double r : {0.02, 0.3, -1.0, 1.9}) {
      EXPECT_NEAR(exact.Covariance(ours, ours, Filled(axes, r)),
                  nakagami.Covariance(theirs, theirs, Filled(axes, r)), 2e-6)
          << axes << " axes, " << r;
    }
    EXPECT_NEAR(SpeedDensity(slope, 3).value, NakagamiSpeed::Density(slope, 3), 1e-12);
  }
}

TEST(SpeedDensity, MatchesTheClosedFormOfAGraphFarIntoTheTails) {
  for (const auto& [mean, stddev] : {std::pair(0.0, 1.0), {2.0, 0.5}, {3.0, 1e-4}}) {
    for (const double z : {-3.9, 0.01, 1.0, 12.0}) {
      const double x = std::abs(mean + stddev * z);
      const double speed = std::hypot(1, x);
      const double expected =
          (NormalDensity((x - mean) / stddev) + NormalDensity((x + mean) / stddev)) / stddev *
          speed / x;
      const Slope slope{Filled(1, mean), Filled(1, stddev * stddev), 1};
      EXPECT_NEAR(SpeedDensity(slope, speed).value / expected, 1, 1e-8) << mean << " " << z;
      EXPECT_EQ(SpeedDensity(slope, 0.99).value, 0);
    }
  }
}

TEST(SpeedDensity, OfUnequalAxesSumsToOneAndHasTheExactMean) {
  const Slope slope{Eigen::Array3d(1, -2, 0.5), Eigen::Array3d(2, 0.3, 1e-6)};
  constexpr double kStep = 0.02;
  double total = 0;
  double mean = 0;
  for (double speed = kStep / 2; speed < 12; speed += kStep) {
    const double probability = kStep * SpeedDensity(slope, speed).value;
    total += probability;
    mean += probability * speed;
  }
  EXPECT_NEAR(total, 1, 1e-5);
  EXPECT_NEAR(mean, ExactSpeed(3).At(slope).mean, 1e-5);
}

}  // namespace
}  // namespace curvegp::arc
