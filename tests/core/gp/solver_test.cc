#include "curvegp/core/gp/solver.h"

#include <numbers>

#include "Eigen/LU"
#include "curvegp/core/gp/gram.h"
#include "tests/core/gp/gradient_check.h"

namespace curvegp {
namespace {

using RowList = std::vector<Index>;

RowList Range(Index first, Index end, Index step = 1) {
  RowList rows;
  for (Index row = first; row < end; row += step) rows.push_back(row);
  return rows;
}

Groups Runs(Index rows, Index length) {
  Groups groups;
  for (Index row = 0; row < rows; row += length) {
    groups.push_back(Range(row, std::min(row + length, rows)));
  }
  return groups;
}

// Training rows, and after them a few queries, with the dense algebra that is their oracle.
struct Example {
  static constexpr Index kQueries = 3;

  Example(std::string_view expression, Index count, Index group_size, double group_variance)
      : rows(count),
        kernel{.joint = *ParseKernel(expression)},
        points(RandomMatrix(4, rows + kQueries, 1)),
        groups(Runs(rows, group_size)),
        observations{
            RandomMatrix(rows, 1, 2),
            {1 + RandomMatrix(rows, 1, 3).array().square(), group_variance > 0 ? groups : Groups()},
            {0.1, group_variance}},
        covariance(kernel.Cross(Points(points), points).array() + kMeanVariance) {}

  Features Of(const RowList& which) const {
    return {.values = points(Eigen::indexing::all, which), .mean = points(0, which).transpose()};
  }

  absl::StatusOr<std::unique_ptr<Solver>> LowRank(const RowList& inducing) const {
    return LowRankSolver(
        {kernel}, [this](const RowList& which) { return std::vector{Of(which)}; }, inducing);
  }

  // Keeps each variance, and routes every covariance through the inducing rows.
  void Approximate(const RowList& inducing) {
    const Vector variances = covariance.diagonal();
    const Matrix cross = covariance(inducing, Eigen::indexing::all);
    covariance = cross.transpose() * Matrix(covariance(inducing, inducing)).inverse() * cross;
    covariance.diagonal() = variances;
  }

  void ExpectDenseAnswers(const Solver& solver) const {
    ASSERT_OK_AND_ASSIGN(const Conditioned conditioned, solver.Condition(observations, groups));
    Matrix noisy = covariance;
    noisy.diagonal().head(rows) += observations.variances.row * observations.noise.inflation;
    for (const RowList& group : groups) noisy(group, group).array() += observations.variances.group;
    const Vector centered = observations.targets - points.row(0).head(rows).transpose();
    const auto expect = [&](const Marginals& got, const RowList& asked, const RowList& given) {
      const Matrix gain = noisy(asked, given) * Matrix(noisy(given, given)).inverse();
      EXPECT_TRUE(got.mean.isApprox(Of(asked).mean + gain * centered(given), 1e-6));
      EXPECT_TRUE(got.variance.isApprox(
          (noisy(asked, asked) - gain * noisy(given, asked)).diagonal(), 1e-6));
    };

    Queries queries(solver.basis()[0].size(), kQueries);
    queries.Add(kernel, solver.basis()[0], Of(Range(rows, rows + kQueries)));
    expect(conditioned.posterior.Predict(queries), Range(rows, rows + kQueries), Range(0, rows));
    const Marginals& held_out = conditioned.held_out;
    const RowList& last = groups.back();
    expect({held_out.mean(last), held_out.variance(last)}, last, Range(0, last.front()));

    const Eigen::PartialPivLU<Matrix> lu(noisy.topLeftCorner(rows, rows));
    EXPECT_NEAR(2 * conditioned.negative_log_likelihood,
                centered.dot(lu.solve(centered)) +
                    (2 * std::numbers::pi * lu.matrixLU().diagonal().array().abs()).log().sum(),
                1e-4);
  }

  Index rows;
  Kernel kernel;
  Matrix points;
  Groups groups;
  Observations observations;
  Matrix covariance;
};

constexpr std::string_view kMatern = "matern32(variance=2, lengthscale=3)";

TEST(ExactSolver, MatchesGaussianConditioning) {
  for (const Example& example : {Example(kMatern, 30, 1, 0), Example(kMatern, 30, 4, 0.3)}) {
    example.ExpectDenseAnswers(*ExactSolver({example.kernel}, {example.Of(Range(0, 30))}));
  }
}

TEST(LowRankSolver, MatchesConditioningOnTheApproximateCovariance) {
  // Lone rows, groups without and with an effect, and groups longer than a block.
  for (Example example : {Example(kMatern, 60, 1, 0), Example(kMatern, 60, 7, 0),
                          Example(kMatern, 60, 7, 0.3), Example(kMatern, 560, 280, 0.3)}) {
    const RowList inducing = Range(0, 60, 3);
    ASSERT_OK_AND_ASSIGN(const std::unique_ptr<Solver> solver, example.LowRank(inducing));
    example.Approximate(inducing);
    example.ExpectDenseAnswers(*solver);
  }
}

TEST(LowRankSolver, IsExactForALinearKernelWithOneRowPerWeight) {
  const Example example("linear(variance=2)", 80, 1, 0);
  ASSERT_OK_AND_ASSIGN(const std::unique_ptr<Solver> solver, example.LowRank(Range(0, 40)));
  EXPECT_EQ(solver->basis()[0].size(), example.points.rows() + 1);
  example.ExpectDenseAnswers(*solver);
}

TEST(LowRankSolver, IsExactWhenEveryRowIsInducingEvenIfSomeRepeat) {
  const Example example(kMatern, 40, 1, 0);
  RowList inducing = Range(0, 40);
  inducing.insert(inducing.end(), {3, 3, 17});
  ASSERT_OK_AND_ASSIGN(const std::unique_ptr<Solver> solver, example.LowRank(inducing));
  EXPECT_EQ(solver->basis()[0].size(), 40);
  example.ExpectDenseAnswers(*solver);
}

}  // namespace
}  // namespace curvegp
