#include "curvegp/core/models/verdict/view.h"

#include "Eigen/QR"
#include "curvegp/core/models/verdict/limits.h"
#include "tests/core/curves/axes.h"
#include "tests/core/gp/gradient_check.h"

namespace curvegp {
namespace {

// Seven random directions among 40 points.
View RandomView() {
  const Layout layout({AxisOn(EvenGrid(40, 0, 1))}, {});
  const Matrix directions =
      RandomMatrix(40, 7, 1).householderQr().householderQ() * Matrix::Identity(40, 7);
  return {.preprocessor = Preprocessor(layout, {}, {}),
          .limits = Vector::Constant(View::kStatistics, 1e-9),
          .components = PackedMatrix(directions.transpose()),
          .variances = Vector::LinSpaced(7, 7, 1)};
}

TEST(View, StatisticsAreTheMahalanobisDistanceAndTheLeastSquaresResidual) {
  const View view = RandomView();
  const Vector deviation = RandomMatrix(40, 1, 2);
  const Vector statistics = view.Statistics(deviation);
  for (const auto& [count, t2, q] :
       {std::tuple(7, View::kT2, View::kQ), std::tuple(5, View::kLeadingT2, View::kLeadingQ)}) {
    const Matrix root = view.components.Dense().topRows(count).transpose() *
                        view.variances.head(count).cwiseSqrt().asDiagonal();
    const Vector whitened = root.colPivHouseholderQr().solve(deviation);
    EXPECT_NEAR(statistics[t2], whitened.squaredNorm(), 1e-10);
    EXPECT_NEAR(statistics[q], (deviation - root * whitened).squaredNorm(), 1e-10);
    EXPECT_NEAR(statistics[q], view.Part(q, deviation).squaredNorm(), 1e-10);
  }
}

TEST(View, BridgesAGapWithWhatTheMeasuredPointsImply) {
  const View view = RandomView();
  const Vector whole = view.components.Dense().transpose() * RandomMatrix(7, 1, 3);
  Gaps gaps = Gaps::Zero(40);
  gaps.segment(10, 15).setOnes();
  Vector bridged = gaps.select(99, whole);
  view.Bridge(gaps, bridged);
  EXPECT_LT((bridged - whole).norm(), 1e-6);
}

TEST(OutlierLimit, IsSeldomExceededAndIgnoresAStraggler) {
  const Vector fresh = RandomMatrix(5, 20'000, 0).colwise().squaredNorm();
  for (const Index count : {15, 60, 400}) {
    double exceeded = 0;
    for (unsigned seed = 1; seed <= 40; ++seed) {
      Vector values = RandomMatrix(5, count, seed).colwise().squaredNorm();
      const double limit = OutlierLimit(values, count);
      exceeded += (fresh.array() > limit).cast<double>().mean() / 40;
      values[0] = 1e4;
      EXPECT_LT(OutlierLimit(values, count), 1.5 * limit);
    }
    EXPECT_LT(exceeded, 0.02) << count;
  }
}

}  // namespace
}  // namespace curvegp
