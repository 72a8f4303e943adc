// Which rows belong together, and choosing some of them.
#include <numeric>

#include "curvegp/core/dataset/spanning_tree.h"
#include "curvegp/core/dataset/training_set.h"
#include "tests/core/curves/axes.h"
#include "tests/core/gp/gradient_check.h"

namespace curvegp {
namespace {

size_t GroupsFound(const Matrix& curves) {
  const Grid grid = EvenGrid(curves.rows(), 0, 1);
  const Vector targets = RandomMatrix(curves.cols(), 1, 99);
  Dataset data{{}, {{"y", {targets.begin(), targets.end()}}}};
  for (const auto curve : curves.colwise()) {
    data.samples.push_back({"", {{"", grid, ToStdVector(curve)}}});
  }
  std::vector<std::string> notes;
  return Tabulate(data, {}, notes).value().groups.size();
}

TEST(FindRepeats, TakesNoChanceNeighboursForRepeatsHoweverFewTheDimensions) {
  for (const Index points : {3, 4, 5, 8}) {
    for (const Index rows : {300, 20'000}) {
      EXPECT_EQ(GroupsFound(RandomMatrix(points, rows, 1)), rows) << points << " points";
    }
  }
  EXPECT_EQ(GroupsFound(RandomMatrix(3, 100'000, 1)), 100'000);
}

TEST(FindRepeats, FindsRescansWhetherTheyAreTheRuleOrRare) {
  for (const Index rescans : {5, 200}) {
    Matrix curves = RandomMatrix(30, 200 + rescans, 1);
    curves.rightCols(rescans) = curves.leftCols(rescans) + 0.05 * RandomMatrix(30, rescans, 2);
    EXPECT_EQ(GroupsFound(curves), 200);
  }
}

TEST(SubsampleGroups, KeepsSmallGroupsWhole) {
  std::vector<Index> specimens = AllRows(4500);
  for (Index& label : specimens) label /= 3;
  const Groups groups = GroupByLabel(specimens);
  const Groups kept = RestrictGroups(groups, SubsampleGroups(groups, AllRows(4500), 1500));
  EXPECT_EQ(kept.size(), 500);
  EXPECT_THAT(kept, testing::Each(testing::SizeIs(3)));
}

TEST(SubsampleGroups, KeepsSeveralScansOfEachGroupWhenGroupsAreManyAndLarge) {
  std::vector<Index> specimens = AllRows(6000);
  for (Index& label : specimens) label /= 20;
  const Groups groups = GroupByLabel(specimens);
  EXPECT_THAT(RestrictGroups(groups, SubsampleGroups(groups, AllRows(6000), 300)),
              testing::AllOf(testing::SizeIs(50), testing::Each(testing::SizeIs(6))));
}

double Length(const std::vector<Edge>& tree) {
  return std::transform_reduce(tree.begin(), tree.end(), 0.0, std::plus(),
                               [](const Edge& edge) { return edge.length; });
}

TEST(SpanningTree, RunsFromEndToEndOfPointsOnALine) {
  for (const Index count : {2, 50, 7000}) {
    const Matrix points = Vector{{3, 4}} * RandomMatrix(1, count, 1);
    const std::vector<Edge> tree = SpanningTree(points);
    EXPECT_EQ(tree.size(), count - 1);
    EXPECT_NEAR(Length(tree), (points.row(0).maxCoeff() - points.row(0).minCoeff()) * 5 / 3, 1e-9);
  }
}

}  // namespace
}  // namespace curvegp
