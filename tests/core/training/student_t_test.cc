#include "curvegp/core/training/student_t.h"

#include <random>

#include "tests/core/gp/gradient_check.h"

namespace curvegp {
namespace {

TEST(StudentTScale, MaximizesTheLikelihoodAndIgnoresHowWildAFewValuesAre) {
  Vector residuals = 3 * RandomMatrix(200, 1, 1);
  residuals.head(10).setConstant(1e3);
  const auto log_likelihood = [&](double scale) {
    const Calibration t(scale, kRobustDegrees);
    return residuals.unaryExpr([&](double r) { return t.LogDensity(r); }).sum();
  };
  const double scale = StudentTScale(residuals);
  EXPECT_GT(log_likelihood(scale), log_likelihood(1.001 * scale));
  EXPECT_GT(log_likelihood(scale), log_likelihood(0.999 * scale));
  residuals.head(10).setConstant(1e30);
  EXPECT_NEAR(StudentTScale(residuals), scale, 1e-3 * scale);
}

TEST(FitCalibration, RecoversScaleAndTails) {
  std::mt19937 random(1);
  std::student_t_distribution<double> heavy(4);
  Vector residuals(4000);
  for (double& residual : residuals) residual = 2 * heavy(random);
  const Calibration fitted = FitCalibration(residuals, 4000, 4000);
  EXPECT_NEAR(fitted.degrees(), 4, 1);
  EXPECT_NEAR(fitted.HalfWidth(0.95), 2 * 2.776, 0.3);
  EXPECT_NEAR(fitted.Cdf(fitted.HalfWidth(0.8)), 0.9, 1e-12);
  EXPECT_NEAR(fitted.LogDensity(3), std::log((fitted.Cdf(3 + 1e-6) - fitted.Cdf(3)) / 1e-6), 1e-5);
  EXPECT_GE(FitCalibration(RandomMatrix(4000, 1, 1), 4000, 4000).degrees(), 30);
}

}  // namespace
}  // namespace curvegp
