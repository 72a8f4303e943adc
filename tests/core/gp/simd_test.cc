#include "curvegp/core/gp/simd.h"

#include "curvegp/core/gp/packed_matrix.h"
#include "hwy/targets.h"
#include "tests/core/gp/gradient_check.h"

namespace curvegp {
namespace {

// Runs on every instruction set that this processor has, and not only the widest.
class Simd : public testing::TestWithParam<int64_t> {
 protected:
  void SetUp() override { Allow(GetParam()); }
  void TearDown() override { Allow(0); }

 private:
  static void Allow(int64_t targets) { hwy::SetSupportedTargetsForTest(targets); }
};

INSTANTIATE_TEST_SUITE_P(, Simd, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

TEST_P(Simd, PackedMatrixMultipliesLikeEigenAtEverySize) {
  for (Index rows = 1; rows <= 2 * simd::kPanelRows + 1; ++rows) {
    const Matrix left = RandomMatrix(rows, 50, 1).triangularView<Eigen::Upper>();
    const PackedMatrix packed(left);
    EXPECT_EQ(packed.Dense(), left);
    const Matrix right = RandomMatrix(50, 23, 2);
    const Matrix product = packed * right;
    EXPECT_TRUE(product.isApprox(left * right, 1e-14));
    for (Index j = 0; j < right.cols(); ++j) EXPECT_EQ(product.col(j), packed * right.col(j));
  }
}

TEST_P(Simd, LoopsMatchEigenAndStopAtTheirCount) {
  const Vector a = RandomMatrix(20, 1, 1);
  const Vector b = RandomMatrix(20, 1, 2);
  for (Index count = 0; count < a.size(); ++count) {
    EXPECT_NEAR(simd::Dot(a.data(), b.data(), count), a.head(count).dot(b.head(count)), 1e-14);

    Vector sum = b;
    simd::AddScaled(2, a.data(), count, sum.data());
    Vector expected = b;
    expected.head(count) += 2 * a.head(count);
    EXPECT_EQ(sum, expected);

    // From points on a line to a[0].
    const Vector products = a * a[0];
    const Vector norms = a.cwiseAbs2();
    Vector distances = expected = b;
    simd::SquaredDistances(products.data(), norms.data(), norms[0], count, distances.data());
    expected.head(count) = (a.head(count).array() - a[0]).square();
    EXPECT_TRUE(distances.isApprox(expected, 1e-13));
    EXPECT_EQ(distances[0], expected[0]);
  }
}

}  // namespace
}  // namespace curvegp
