#include "curvegp/core/curves/completion.h"

#include "Eigen/Cholesky"
#include "curvegp/core/curves/clusters.h"
#include "curvegp/core/curves/gappy_fit.h"
#include "tests/core/curves/axes.h"
#include "tests/core/gp/gradient_check.h"
#include "tests/testing.h"

namespace curvegp {
namespace {

constexpr Index kPoints = 25;

// Two curves that share three components, with a residual that persists along each.
class KnownDistribution : public testing::Test {
 protected:
  KnownDistribution() {
    const Index size = layout_.points();
    const Vector t = Vector::LinSpaced(size, 0, 2);
    truth_ = {
        .center = t.cwiseAbs2(),
        .scale = t.array() + 1,
        .components = Matrix::NullaryExpr(
            3, size,
            [&](Index k, Index i) { return std::cos(2 * static_cast<double>(k) * t[i]) / 5; }),
        .variances = Eigen::Vector3d(9, 4, 1),
        .residual = 0.05 + 0.03 * t.array(),
        .persistence = 0.9 - 0.2 * t.array()};
    truth_.persistence[0] = truth_.persistence[kPoints] = 0;
    truth_.clusters = {OverallCluster(truth_.variances)};
  }

  // Written out in full, as the product never does.
  Matrix Covariance() const {
    const Matrix chain =
        Matrix::NullaryExpr(layout_.points(), layout_.points(), [&](Index i, Index j) {
          return truth_.residual[i] * truth_.residual[j] *
                 truth_.persistence.segment(std::min(i, j) + 1, std::abs(i - j)).prod();
        });
    const Vector unscale = truth_.scale.cwiseInverse();
    return unscale.asDiagonal() *
           (truth_.components.transpose() * truth_.variances.asDiagonal() * truth_.components +
            chain) *
           unscale.asDiagonal();
  }

  Readings At(const std::vector<Index>& rows, const Vector& curve) const {
    Readings readings;
    for (const Index row : rows) {
      readings.push_back({row, layout_.axes()[0].coordinates()[row % kPoints], curve[row]});
    }
    return readings;
  }

  Vector Curve(uint64_t seed) const { return Completion(truth_, layout_, {}).Draw(seed); }

  const Layout layout_{{AxisOn(EvenGrid(kPoints, 0, 1), "a"), AxisOn(EvenGrid(kPoints, 0, 1), "b")},
                       {}};
  CurveDistribution truth_;
};

Matrix CovarianceOf(const Matrix& curves) {
  const Matrix centered = curves.colwise() - curves.rowwise().mean();
  return centered * centered.transpose() / curves.cols();
}

TEST_F(KnownDistribution, CompletionMatchesDenseGaussianConditioning) {
  const Matrix covariance = Covariance();
  const Vector curve = (Curve(1) + truth_.center) / 2;
  for (const std::vector<Index>& rows :
       {std::vector<Index>{7}, {0, 1, 9, 24}, {3, 20, 25, 26, 49}}) {
    const Matrix gain =
        covariance(rows, rows).llt().solve(covariance(rows, Eigen::indexing::all)).transpose();
    const Vector mean = truth_.center + gain * (curve - truth_.center)(rows);
    const Matrix left = covariance - gain * covariance(rows, Eigen::indexing::all);

    const Completion completion(truth_, layout_, At(rows, curve));
    EXPECT_TRUE(completion.Mean().isApprox(mean, 1e-10));
    EXPECT_TRUE(completion.Imputations().rowwise().mean().isApprox(mean, 1e-10));
    EXPECT_TRUE(CovarianceOf(completion.Imputations(3200)).isApprox(left, 0.06));
    Matrix draws(mean.size(), 3000);
    for (Index j = 0; j < draws.cols(); ++j) draws.col(j) = completion.Draw(j);
    EXPECT_TRUE(CovarianceOf(draws).isApprox(left, 0.12));
  }
}

TEST_F(KnownDistribution, ReadingsBetweenRowsFindTheScores) {
  truth_.residual.setConstant(1e-4);
  truth_.smooths = true;
  const Eigen::Vector3d scores(2, -1, 0.5);
  const auto value = [&](double coordinate) {
    const double t = coordinate * 48 / 49;
    return t * t +
           (scores[0] + scores[1] * std::cos(2 * t) + scores[2] * std::cos(4 * t)) / 5 / (t + 1);
  };
  const Sample sample{
      "",
      {{"a", Grid({0.11, 0.4, 0.63, 0.9}), {value(0.11), value(0.4), value(0.63), value(0.9)}}}};
  EXPECT_TRUE(
      Completion(truth_, layout_, *layout_.ReadingsOf(sample)).Scores().isApprox(scores, 2e-3));
}

TEST_F(KnownDistribution, ReadingsThatFitBadlyWidenTheGuesses) {
  Vector rough = truth_.center;
  for (Index i = 0; i < 10; i += 2) rough[i] += 0.5;
  const auto spread = [&](const Vector& curve) {
    return CovarianceOf(Completion(truth_, layout_, At({0, 1, 2, 3, 4, 5}, curve)).Imputations())
        .trace();
  };
  EXPECT_GT(spread(rough), 5 * spread(truth_.center));
}

TEST_F(KnownDistribution, IsRecoveredWhenEverySampleHasGaps) {
  const Matrix chances = RandomMatrix(layout_.points(), 400, 1);
  std::vector<Readings> samples;
  std::vector<Index> labels;
  Matrix curves(layout_.points(), chances.cols());
  for (Index j = 0; j < chances.cols(); ++j) {
    std::vector<Index> rows;
    for (Index row = 0; row < (j % 5 == 0 ? kPoints : layout_.points()); ++row) {
      if (chances(row, j) < 0.5) rows.push_back(row);
    }
    curves.col(j) = Curve(1'000'000 + j);
    samples.push_back(At(rows, curves.col(j)));
    labels.push_back(j);
  }
  ASSERT_OK_AND_ASSIGN(const CurveDistribution fitted,
                       FitGappyDistribution(layout_, samples, labels));
  ASSERT_FALSE(fitted.smooths);
  const Matrix root = fitted.scale.cwiseInverse().asDiagonal() * fitted.components.transpose() *
                      fitted.variances.cwiseSqrt().asDiagonal();
  EXPECT_TRUE((root * root.transpose()).isApprox(CovarianceOf(curves), 0.05));
  EXPECT_TRUE(fitted.center.isApprox(curves.rowwise().mean(), 0.01));
}

TEST(Clusters, TellRegimesApartWhereOneGaussianCannot) {
  // The second score follows the first in one regime, and opposes it in the other.
  Matrix scores = RandomMatrix(2, 300, 1);
  for (Index j = 0; j < scores.cols(); ++j) {
    const double side = j % 2 == 0 ? 1 : -1;
    scores.col(j) =
        Eigen::Vector2d(10 * side + scores(0, j), side * scores(0, j) + 0.1 * scores(1, j));
  }
  const Layout layout({AxisOn(Grid({0, 1}))}, {});
  CurveDistribution distribution{.center = Vector::Zero(2),
                                 .scale = Vector::Ones(2),
                                 .components = Matrix::Identity(2, 2),
                                 .variances = scores.cwiseAbs2().rowwise().mean(),
                                 .residual = Vector::Constant(2, 1e-3),
                                 .persistence = Vector::Zero(2)};
  distribution.clusters = FindClusters(scores, distribution.variances);
  for (const double first : {-11.5, 11.5}) {
    EXPECT_NEAR(Completion(distribution, layout, {{0, 0, first}}).Mean()[1], 1.5, 0.5);
  }
}

}  // namespace
}  // namespace curvegp
