#include "curvegp/core/process/time_kernel.h"

#include <cmath>
#include <numbers>

#include "tests/testing.h"

namespace curvegp {
namespace {

TimeKernel Compile(std::string_view text, double origin = 0) {
  return TimeKernel::Create(WithoutSpareVariances(ParseKernel(text).value()), origin).value();
}

double At(const TimeKernel& kernel, double t, int i, double u, int j) {
  return kernel.Elementwise({i, ArrayX::Constant(1, t)}, {j, ArrayX::Constant(1, u)})[0];
}

struct Example {
  std::string_view text;
  // Between the times 1.3 and 0.8.
  double value;
};

const double kSine = std::sin(std::numbers::pi * 0.5 / 1.7);
const double kRoot3 = std::sqrt(3) / 4;
const double kRoot5 = std::sqrt(5) / 4;
const Example kExamples[] = {
    {"se(variance=3, lengthscale=2)", 3 * std::exp(-1.0 / 32)},
    {"matern12(variance=3, lengthscale=2)", 3 * std::exp(-0.25)},
    {"matern32(variance=3, lengthscale=2)", 3 * (1 + kRoot3) * std::exp(-kRoot3)},
    {"matern52(variance=1, lengthscale=2)", (1 + kRoot5 + kRoot5 * kRoot5 / 3) * std::exp(-kRoot5)},
    {"rq(variance=1, lengthscale=2, alpha=1.5)", std::pow(1 + 1.0 / 48, -1.5)},
    {"periodic(variance=1, lengthscale=2, period=1.7)", std::exp(-kSine* kSine / 2)},
    {"linear(variance=2) + poly(variance=1, offset=2, degree=3)", 2.08 + std::pow(3.04, 3)},
    {"linear(variance=2) * se(lengthscale=2) * periodic(lengthscale=2, period=1.7)",
     2.08 * std::exp(-1.0 / 32 - kSine * kSine / 2)},
};

TEST(TimeKernel, MatchesTheFormulas) {
  for (const auto& [text, value] : kExamples) {
    EXPECT_NEAR(At(Compile(text), 1.3, 0, 0.8, 0), value, 1e-13) << text;
    EXPECT_NEAR(At(Compile(text, 1), -0.2, 0, 0.3, 0), value, 1e-13) << text;
  }
}

TEST(TimeKernel, EachDerivativeIsTheSlopeOfTheOneBefore) {
  constexpr double kStep = 1e-5;
  for (const auto& [text, value] : kExamples) {
    const TimeKernel kernel = Compile(text);
    const int smoothness = std::min(Smoothness(ParseKernel(text).value()), 5);
    for (int i = 1; i <= smoothness; ++i) {
      for (int j = 0; j <= smoothness; ++j) {
        const double slope =
            (At(kernel, 0.4 + kStep, i - 1, 0.9, j) - At(kernel, 0.4 - kStep, i - 1, 0.9, j)) /
            (2 * kStep);
        const double tolerance = 1e-6 * (1 + std::abs(slope));
        EXPECT_NEAR(At(kernel, 0.4, i, 0.9, j), slope, tolerance) << text << i << j;
        EXPECT_NEAR(At(kernel, 0.9, j, 0.4, i), slope, tolerance) << text << i << j;
      }
    }
  }
}

TEST(TimeKernel, GramHoldsTheLowerTriangleOfMixedOrders) {
  const TimeKernel kernel = Compile("matern52(variance=2, lengthscale=0.7)");
  const std::vector<EvaluationPoints> points = {{0, ArrayX::LinSpaced(70, 0, 3)},
                                                {2, ArrayX::LinSpaced(5, 1, 2)}};
  Matrix expected(75, 75);
  expected << kernel.Cross(points, points[0]), kernel.Cross(points, points[1]);
  const Matrix difference = (kernel.Gram(points) - expected).triangularView<Eigen::Lower>();
  EXPECT_LT(difference.norm(), 1e-12);
}

TEST(TimeKernel, RefusesMissingAndAbsurdValues) {
  KernelExpression kernel = ParseKernel("rq(variance=1, lengthscale=1)").value();
  EXPECT_TRUE(Refused(TimeKernel::Create(kernel), "needs its alpha"));
  kernel[0][0].alpha = std::nan("");
  EXPECT_TRUE(Refused(TimeKernel::Create(kernel), "alpha is nan"));
}

TEST(TimeKernel, TheRoughestFactorLimitsTheOrder) {
  const KernelExpression kernel = ParseKernel("se + rq * matern32").value();
  EXPECT_OK(CheckOrder(kernel, 1));
  EXPECT_TRUE(Refused(CheckOrder(kernel, 2), "matern32 kernel have no derivative of order 2"));
}

}  // namespace
}  // namespace curvegp
