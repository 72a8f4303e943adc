#include "curvegp/core/gp/kernel.h"

#include <cmath>
#include <numbers>

#include "curvegp/core/gp/relevance.h"
#include "tests/core/gp/gradient_check.h"

namespace curvegp {
namespace {

struct Formula {
  const char* text;
  double (*value)(const Vector& a, const Vector& b);
};

double Distance(const Vector& a, const Vector& b) { return (a - b).norm() / 1.5; }

double Periodic(const Vector& a, const Vector& b) {
  return std::exp(-2 * ((a - b).array() * std::numbers::pi / 3).sin().square().sum() / 2.25);
}

const Formula kFormulas[] = {
    {"se(variance=2, lengthscale=1.5)",
     [](const Vector& a, const Vector& b) {
       return 2 * std::exp(-std::pow(Distance(a, b), 2) / 2);
     }},
    {"matern12(variance=2, lengthscale=1.5)",
     [](const Vector& a, const Vector& b) { return 2 * std::exp(-Distance(a, b)); }},
    {"matern32(variance=2, lengthscale=1.5)",
     [](const Vector& a, const Vector& b) {
       const double s = std::sqrt(3) * Distance(a, b);
       return 2 * (1 + s) * std::exp(-s);
     }},
    {"matern52(variance=2, lengthscale=1.5)",
     [](const Vector& a, const Vector& b) {
       const double s = std::sqrt(5) * Distance(a, b);
       return 2 * (1 + s + s * s / 3) * std::exp(-s);
     }},
    {"rq(variance=2, lengthscale=1.5, alpha=0.7)",
     [](const Vector& a, const Vector& b) {
       return 2 * std::pow(1 + std::pow(Distance(a, b), 2) / 1.4, -0.7);
     }},
    {"periodic(variance=1, lengthscale=1.5, period=3)", Periodic},
    {"poly(variance=2, offset=0.5, degree=3)",
     [](const Vector& a, const Vector& b) { return 2 * std::pow(0.5 + a.dot(b), 3); }},
    {"linear(variance=3) * periodic(variance=1, lengthscale=1.5, period=3) + linear(variance=2)",
     [](const Vector& a, const Vector& b) { return a.dot(b) * (3 * Periodic(a, b) + 2); }},
};

TEST(Kernel, MatchesItsFormula) {
  for (const Formula& formula : kFormulas) {
    for (const Index dimension : {1, 4}) {
      const Kernel kernel{.joint = *ParseKernel(formula.text)};
      const Matrix x = RandomMatrix(dimension, 29, 1);
      const Matrix expected = Matrix::NullaryExpr(
          29, 29, [&](Index i, Index j) { return formula.value(x.col(i), x.col(j)); });
      EXPECT_TRUE(kernel.Cross(Points(x), x).isApprox(expected, 1e-12)) << formula.text;
      EXPECT_TRUE(kernel.Diagonal(x).isApprox(expected.diagonal(), 1e-12)) << formula.text;
    }
  }
}

TEST(Kernel, InteractionsSumTheProductsOverDistinctCoordinates) {
  const Kernel kernel{.additive = *ParseKernel("se(variance=1, lengthscale=1)"),
                      .interactions = {0.5, 0.25}};
  const Matrix x = RandomMatrix(4, 2, 2);
  const Vector k = (-(x.col(0) - x.col(1)).array().square() / 2).exp();
  double expected = k.sum();
  for (int i = 0; i < 4; ++i) {
    for (int j = i + 1; j < 4; ++j) {
      expected += 0.5 * 4 / 6 * k[i] * k[j];
      for (int l = j + 1; l < 4; ++l) expected += 0.25 * 4 / 4 * k[i] * k[j] * k[l];
    }
  }
  const Matrix covariance = kernel.Cross(Points(x), x);
  EXPECT_NEAR(covariance(0, 1), expected, 1e-13);
  EXPECT_TRUE(kernel.Diagonal(x).isApprox(covariance.diagonal()));
}

TEST(Kernel, PinsWhatTheUserGaveAndRedundantVariances) {
  const std::vector<Parameter> parameters =
      Kernel{.joint = *ParseKernel("se(lengthscale=2) * linear")}.Parameters();
  ASSERT_EQ(parameters.size(), 3);
  EXPECT_LT(parameters[0].lower, parameters[0].upper);
  EXPECT_EQ(parameters[1].lower, std::log(2));
  EXPECT_EQ(parameters[1].upper, std::log(2));
  EXPECT_EQ(parameters[2].lower, parameters[2].upper);
}

// 80 rows span two tiles. The last repeats the first, where Matern 1/2 has its kink.
Evidence WithRelevances(Kernel kernel) {
  Matrix inputs = RandomMatrix(3, 80, 3);
  inputs.col(79) = inputs.col(0);
  const auto relevance = std::make_shared<Relevance>(
      Eigen::Vector3d(1, 2, 3),
      std::vector<Relevance::Control>{{{}, 0, Vector::Ones(1)}, {{}, 1, Eigen::Vector2d(1, -2)}});
  Groups groups(20);
  for (Index row = 0; row < 80; ++row) groups[row % 20].push_back(row);
  return Evidence({{inputs, relevance, std::move(kernel)},
                   {RandomMatrix(1, 80, 6), nullptr, {.joint = *ParseKernel("se")}}},
                  RandomMatrix(80, 1, 4), {Vector::LinSpaced(80, 1, 3), groups});
}

TEST(Evidence, GradientMatchesFiniteDifferencesForEveryKernel) {
  for (const char* text : {"se", "matern12", "matern32", "matern52", "rq", "periodic", "linear",
                           "poly(degree=3)", "linear + se * periodic * poly"}) {
    SCOPED_TRACE(text);
    ExpectExactGradient(WithRelevances({.joint = *ParseKernel(text)}));
    ExpectExactGradient(WithRelevances({.additive = *ParseKernel(text)}));
  }
}

TEST(Evidence, GradientMatchesFiniteDifferencesWithInteractions) {
  ExpectExactGradient(WithRelevances({.joint = *ParseKernel("linear"),
                                      .additive = *ParseKernel("matern52"),
                                      .interactions = {std::nullopt, std::nullopt}}));
}

}  // namespace
}  // namespace curvegp
