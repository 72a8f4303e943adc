#include "curvegp/core/gp/probit.h"

#include <numeric>

#include "curvegp/core/gp/cholesky.h"
#include "curvegp/core/gp/gram.h"
#include "tests/core/gp/gradient_check.h"

namespace curvegp {
namespace {

constexpr PropagationOptions kToTheEnd = {.most_sweeps = 200, .tolerance = 1e-8};

const Kernel kKernel = {.joint = {{{.variance = 2, .lengthscale = 1}}}};

Groups Runs(Index rows, Index length) {
  Groups groups(rows / length);
  for (Index row = 0; row < rows; ++row) groups[row / length].push_back(row);
  return groups;
}

Cavities Vague(Index rows, double noise) {
  return {{Vector::Zero(rows), Vector::Ones(rows)}, noise};
}

std::unique_ptr<Solver> SolverOn(const Matrix& points) {
  return ExactSolver({kKernel}, {{points}});
}

Vector Signs(const Vector& values) {
  return (values.array() > 0).select(Vector::Ones(values.size()), -1);
}

// Draws f + e from the prior, and keeps the draws whose signs are the labels.
TEST(Probit, ProbabilitiesOfNewLabelsMatchRejectionSampling) {
  constexpr double kNoise = 0.3;
  // Six rows, and then three queries.
  const Matrix points{{-1.5, -0.7, -0.2, 0.3, 0.8, 1.6, -1, 0.1, 2.5}};
  const Vector labels{{-1, -1, 1, -1, 1, 1}};
  ASSERT_OK_AND_ASSIGN(const Propagation fit, Propagate(*SolverOn(points.leftCols(6)), labels,
                                                        Runs(6, 1), Vague(6, kNoise), kToTheEnd));
  const Matrix prior =
      Matrix(PriorCovariance({kKernel}, {{points}})).selfadjointView<Eigen::Lower>();
  const Vector margins =
      Margins(fit.posterior.Predict(prior.topRightCorner(6, 3), prior.diagonal().tail(3)), kNoise);

  const Matrix draws = Cholesky::Factor(prior + kNoise * Matrix::Identity(9, 9))->Lower() *
                       RandomMatrix(9, 1'000'000, 1);
  const Eigen::ArrayX<bool> kept =
      ((labels.asDiagonal() * draws.topRows(6)).array() > 0).colwise().all();
  for (Index query = 0; query < 3; ++query) {
    const Index positive = (kept && draws.row(6 + query).transpose().array() > 0).count();
    EXPECT_NEAR(std::erfc(-margins[query] / M_SQRT2) / 2,
                static_cast<double>(positive) / static_cast<double>(kept.count()), 0.015);
  }
}

TEST(Probit, TheLowRankSolverAgreesWhenItsBasisSpansTheKernel) {
  const Matrix points = RandomMatrix(1, 120, 2);
  const Vector labels = Signs(points.transpose() + 0.5 * RandomMatrix(120, 1, 3));
  std::vector<Index> inducing(60);
  std::iota(inducing.begin(), inducing.end(), 0);
  const auto source = [&](const std::vector<Index>& rows) {
    return std::vector<Features>{{points(Eigen::indexing::all, rows)}};
  };
  ASSERT_OK_AND_ASSIGN(const auto low_rank, LowRankSolver({kKernel}, source, inducing));
  ASSERT_OK_AND_ASSIGN(const Propagation low,
                       Propagate(*low_rank, labels, Runs(120, 1), Vague(120, 0.5), kToTheEnd));
  ASSERT_OK_AND_ASSIGN(const Propagation exact, Propagate(*SolverOn(points), labels, Runs(120, 1),
                                                          Vague(120, 0.5), kToTheEnd));
  EXPECT_TRUE(low.held_out.mean.isApprox(exact.held_out.mean, 1e-3));
  EXPECT_TRUE(low.held_out.variance.isApprox(exact.held_out.variance, 1e-2));
}

TEST(Probit, NoisierLabelsGetMoreNoise) {
  const Matrix points = RandomMatrix(1, 150, 4);
  const auto fitted_noise = [&](double noise) {
    const Vector labels = Signs(points.transpose() + noise * RandomMatrix(150, 1, 5));
    return Propagate(*SolverOn(points), labels, Runs(150, 1), Vague(150, 0.1), {.fit_noise = true})
        .value()
        .cavities.noise_variance;
  };
  EXPECT_LT(fitted_noise(0), 0.03);
  EXPECT_GT(fitted_noise(1), 0.5);
}

TEST(Probit, ATwinDoesNotVouchForARowWhoseGroupIsHeldOut) {
  Matrix points(3, 60);
  points.reshaped(6, 30) = (10 * RandomMatrix(3, 30, 6)).replicate(2, 1);
  const Vector labels = Signs(RandomMatrix(1, 30, 7).replicate(2, 1).reshaped());
  ASSERT_OK_AND_ASSIGN(const Propagation fit,
                       Propagate(*SolverOn(points), labels, Runs(60, 2), Vague(60, 0.1)));
  EXPECT_LT(ProbitLoss(labels, Margins(fit.cavities.latent, 0.1)) / 60, 0.4);
  EXPECT_GT(ProbitLoss(labels, Margins(fit.held_out, 0.1)) / 60, 0.65);
}

}  // namespace
}  // namespace curvegp
