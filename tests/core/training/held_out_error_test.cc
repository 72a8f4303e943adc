#include "curvegp/core/training/held_out_error.h"

#include "curvegp/core/training/disagreement.h"
#include "tests/core/curves/axes.h"
#include "tests/core/gp/gradient_check.h"

namespace curvegp {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Groups Runs(Index groups, Index size) {
  std::vector<Index> labels = AllRows(groups * size);
  for (Index& label : labels) label /= size;
  return GroupByLabel(labels);
}

// Of variance 1, and with this correlation within each run.
Vector Residuals(Index groups, Index size, double correlation, unsigned seed) {
  const Matrix draws = RandomMatrix(size + 1, groups, seed);
  return ((std::sqrt(1 - correlation) * draws.topRows(size)).rowwise() +
          std::sqrt(correlation) * draws.row(size))
      .reshaped();
}

TEST(EffectiveSize, FollowsTheDesignEffect) {
  for (const double correlation : {0.0, 0.3, 1.0}) {
    const double expected = 10'000 / (1 + 4 * correlation);
    EXPECT_NEAR(EffectiveSize(Residuals(2000, 5, correlation, 1), Runs(2000, 5)), expected,
                0.1 * expected);
  }
}

TEST(RangeOfError, HoldsTheTrueErrorAlsoWithFewGroups) {
  for (const Index groups : {8, 100}) {
    double held = 0;
    for (unsigned seed = 0; seed < 400; ++seed) {
      const Vector losses = Residuals(groups, 10, 0.6, seed).cwiseAbs2();
      const ErrorRange range = RangeOfError(TargetKind::kNumber, losses, losses, Runs(groups, 10));
      held += (range.low <= 1 && 1 <= range.high) / 400.0;
    }
    EXPECT_NEAR(held, 0.92, 0.06) << groups;
  }
}

TEST(RangeOfError, OfNoMistakesFollowsTheRuleOfThree) {
  const ErrorRange range =
      RangeOfError(TargetKind::kClass, Vector::Zero(300), Vector::Ones(300), Runs(100, 3));
  EXPECT_EQ(range.low, 0);
  EXPECT_NEAR(range.high, 0.03, 0.001);
}

// Each of `rows` is off by its entry of `errors`, where the others' errors are about 0.1.
Disagreement WithErrors(const RowList& rows, const std::vector<double>& errors) {
  const Layout layout({AxisOn(EvenGrid(2, 0, 1))}, {});
  Task task{layout, {}, 0.1 * RandomMatrix(120, 1, 1), Runs(20, 6), {}, {}};
  task.targets(rows) = AsVector(errors);
  return FindDisagreement(task, {{Vector::Zero(120), Vector::Constant(120, 0.01)}});
}

TEST(FindDisagreement, TakesScatteredErrorsAndSlippedDecimalPointsForBlunders) {
  for (const std::vector<double>& errors :
       {std::vector{1.5, -1.5, 2.0, -2.0, 1.5}, std::vector(5, 20.0)}) {
    const Disagreement found = WithErrors({3, 20, 40, 70, 100}, errors);
    EXPECT_THAT(found.suspects, ElementsAre(3, 20, 40, 70, 100));
    EXPECT_EQ(found.credible.size(), 115);
  }
}

TEST(FindDisagreement, TakesErrorsOfOneGroupOrOneDirectionForAShift) {
  for (const RowList& rows : {RowList{6, 7, 9}, RowList{3, 20, 40, 70, 100}}) {
    const Disagreement found = WithErrors(rows, std::vector(rows.size(), 1.5));
    EXPECT_EQ(found.shifted, rows);
    EXPECT_THAT(found.suspects, IsEmpty());
    EXPECT_EQ(found.credible.size(), 120);
  }
}

}  // namespace
}  // namespace curvegp
