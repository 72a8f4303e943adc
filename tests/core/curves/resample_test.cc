#include "curvegp/core/curves/resample.h"

#include "curvegp/core/curves/common_axis.h"
#include "tests/core/curves/axes.h"
#include "tests/testing.h"

namespace curvegp {
namespace {

double Wave(double t) { return std::sin(5 * t); }

absl::StatusOr<Vector> Resampled(const Curve& curve, const Axis& axis) {
  Vector values(axis.size());
  CURVEGP_ASSIGN_OR_RETURN(const bool complete, ResampleIfComplete(curve, axis, values));
  if (!complete) return InvalidArgument("its points leave gaps");
  return values;
}

TEST(Resample, FollowsASmoothCurveFromAnyGrid) {
  const Axis axis = AxisOn(EvenGrid(50, 0, 1));
  const Vector expected = axis.coordinates().unaryExpr(&Wave);
  for (const Grid& grid : {EvenGrid(81, 1.1, -0.1), UnevenGrid(200), EvenGrid(99, 0.004, 0.996)}) {
    ASSERT_OK_AND_ASSIGN(const Vector values, Resampled(CurveOn(grid, Wave), axis));
    EXPECT_LT((values - expected).lpNorm<Eigen::Infinity>(), 1e-3);
  }
}

TEST(Resample, CopiesTheModelsOwnPointsExactlyInAnyOrder) {
  const Axis axis = AxisOn(Grid({3, 2, 1}));
  const Vector expected = Eigen::Vector3d(0.1, 0.7, 0.3);
  EXPECT_EQ(*Resampled({.values = {0.3, 0.7, 0.1}}, axis), expected);
  EXPECT_EQ(*Resampled({"", Grid({2, 1, 3}), {0.7, 0.1, 0.3}}, axis), expected);
}

TEST(Resample, InterpolatesImpedanceInLogFrequency) {
  const Curve curve = CurveOn(Grid({1, 100, 1e4}), [](double f) { return std::log10(f); });
  EXPECT_TRUE(
      Resampled(curve, AxisOn(Grid({1, 10, 1e3}), "re"))->isApprox(Eigen::Vector3d(0, 1, 3)));
}

TEST(Resample, ConvertsOrRefusesStatedUnits) {
  const Axis axis = AxisOn(Grid({1000, 2000}), "", {"Hz", "ohm"});
  EXPECT_TRUE(Resampled({"", Grid({1, 2}), {5, 7}, {"kHz", "mohm"}}, axis)
                  ->isApprox(Eigen::Vector2d(0.005, 0.007)));
  EXPECT_TRUE(Refused(Resampled({"", Grid({1, 2}), {5, 7}, {"nm", ""}}, axis), "nm"));
}

TEST(Resample, NamesWhatIsWrong) {
  const Axis axis = AxisOn(EvenGrid(50, 0, 1));
  EXPECT_TRUE(Refused(Resampled({.values = {1, 2}}, axis), "has 2 values and no grid"));
  EXPECT_TRUE(Refused(Resampled({"", Grid({0, 1}), {1}}, axis), "1 values for 2 grid positions"));
  EXPECT_TRUE(Refused(Resampled({"", Grid({0, 1}), {1, NAN}}, axis), "at 1 is NaN"));
  EXPECT_TRUE(Refused(Resampled({"", Grid({0, 0}), {1, 2}}, axis), "holds 0 twice"));
  EXPECT_TRUE(Refused(Resampled(CurveOn(EvenGrid(50, 0, 0.9), Wave), axis), "leave gaps"));
}

TEST(Resample, NeverInterpolatesAMissingCellOrACoarseGrid) {
  const Grid grid = UnevenGrid(30);
  const Axis axis = AxisOn(grid);
  Vector values(axis.size());
  for (Index missing = 0; missing < axis.size(); ++missing) {
    std::vector<double> positions(grid.positions().begin(), grid.positions().end());
    positions.erase(positions.begin() + missing);
    EXPECT_FALSE(*ResampleIfComplete(CurveOn(Grid(positions), Wave), axis, values)) << missing;
  }
  EXPECT_FALSE(*ResampleIfComplete(CurveOn(UnevenGrid(15), Wave), axis, values));
  EXPECT_TRUE(*ResampleIfComplete(CurveOn(UnevenGrid(27), Wave), axis, values));
}

TEST(Readings, AreThePointsOnTheAxisInItsUnitsWithTheirNearestRows) {
  const Axis axis =
      *Axis::Create({"", EvenGrid(11, 0, 10), Grid({0, 1, 2, 8, 9, 10}), false, {"", "ohm"}});
  const Curve curve{"", Grid({12, 8.6, 5, 2.4, -1}), {1, 2, 3, 4, 5}, {"", "mohm"}};
  EXPECT_THAT(*ReadingsOf(curve, axis), testing::ElementsAre(testing::FieldsAre(2, 0.24, 0.004),
                                                             testing::FieldsAre(4, 0.86, 0.002)));
}

absl::StatusOr<CommonAxis> Common(const std::vector<Grid>& grids, const RangeFilter& filter = {}) {
  std::vector<Sample> samples;
  for (const Grid& grid : grids) {
    samples.push_back({std::to_string(samples.size() + 1), {CurveOn(grid, Wave)}});
  }
  std::vector<const Sample*> pointers;
  for (const Sample& sample : samples) pointers.push_back(&sample);
  return ChooseAxis(pointers, "", true, filter);
}

TEST(ChooseAxis, ExcludedRangesSplitTheAxisAndCarryNoWeight) {
  ASSERT_OK_AND_ASSIGN(const CommonAxis common,
                       Common({EvenGrid(11, 10, 0)}, {.keep = {{1, 9}}, .exclude = {{3.5, 6.5}}}));
  EXPECT_EQ(common.axis.definition().used, Grid({1, 2, 3, 7, 8, 9}));
  EXPECT_EQ(common.axis.segments().size(), 2);
  EXPECT_TRUE(common.axis.weights().isApprox(Vector{{1, 2, 1, 1, 2, 1}} / 8));
}

TEST(ChooseAxis, KeepsTheWholeGridBesideShortSamplesAndCommonSubsets) {
  const Grid whole = EvenGrid(11, 0, 10);
  const Grid few({2, 5});
  EXPECT_EQ(Common({whole, EvenGrid(30, 2, 10), whole, whole})->axis.definition().used, whole);
  EXPECT_EQ(Common({few, few, few, few, whole, whole, whole})->axis.definition().used, whole);
  EXPECT_TRUE(Refused(Common({whole}, {.keep = {{20, 30}}}), "runs from 0 to 10"));
}

TEST(ChooseAxis, CutsWhatHardlyAnySampleReachesAndSaysSo) {
  ASSERT_OK_AND_ASSIGN(const CommonAxis common,
                       Common({EvenGrid(21, 0, 20), EvenGrid(11, 0.1, 10), EvenGrid(11, 0, 9.9),
                               EvenGrid(11, 0, 9.8)}));
  EXPECT_EQ(common.axis.definition().used, EvenGrid(11, 0, 10));
  EXPECT_THAT(common.note, testing::HasSubstr("cut to 0 to 10"));
}

TEST(ChooseAxis, TakesATablesColumnsOrEvenStepsForSparseSamples) {
  std::vector<Grid> cells;
  std::vector<Grid> times;
  for (int i = 0; i < 40; ++i) {
    cells.push_back(Grid({1.0 * (i % 20), 1.0 * ((i + 1 + i / 20) % 20)}));
    times.push_back(Grid({std::sqrt(i), 10 - std::sqrt(i) / 2}));
  }
  EXPECT_EQ(Common(cells)->axis.size(), 20);
  EXPECT_EQ(Common(times)->axis.definition().listed, EvenGrid(51, 0, 10));
}

}  // namespace
}  // namespace curvegp
