#include "curvegp/core/gp/posterior.h"

#include <numbers>

#include "Eigen/LU"
#include "tests/core/gp/gradient_check.h"

namespace curvegp {
namespace {

Matrix RandomCovariance(Index size) {
  const Matrix root = RandomMatrix(size, size, 1);
  return root * root.transpose() + Matrix::Identity(size, size);
}

TEST(Posterior, MatchesGaussianConditioning) {
  const Matrix joint = RandomCovariance(33);
  const Vector y = RandomMatrix(30, 1, 2);
  const Matrix covariance = joint.topLeftCorner(30, 30);
  const Matrix cross = joint.topRightCorner(30, 3);
  ASSERT_OK_AND_ASSIGN(const Conditioned conditioned, Condition(covariance, y, {}));

  const Marginals marginals = conditioned.posterior.Predict(cross, joint.diagonal().tail(3));
  const Matrix gain = cross.transpose() * covariance.inverse();
  EXPECT_TRUE(marginals.mean.isApprox(gain * y));
  EXPECT_TRUE(marginals.variance.isApprox(joint.diagonal().tail(3) - (gain * cross).diagonal()));
  EXPECT_NEAR(
      2 * conditioned.negative_log_likelihood,
      y.dot(covariance.inverse() * y) + std::log((2 * std::numbers::pi * covariance).determinant()),
      1e-9);
}

TEST(Posterior, HeldOutGroupsMatchRealRefits) {
  const Matrix covariance = RandomCovariance(6);
  const Vector y = RandomMatrix(6, 1, 2);
  const Groups groups = {{0, 3, 4}, {1}, {2, 5}};
  const Groups others = {{1, 2, 5}, {0, 2, 3, 4, 5}, {0, 1, 3, 4}};
  ASSERT_OK_AND_ASSIGN(const Conditioned all, Condition(covariance, y, groups));
  for (size_t g = 0; g < groups.size(); ++g) {
    const Marginals refitted =
        Condition(covariance(others[g], others[g]), y(others[g]), {})
            ->posterior.Predict(covariance(others[g], groups[g]), covariance.diagonal()(groups[g]));
    EXPECT_TRUE(refitted.mean.isApprox(all.held_out.mean(groups[g])));
    EXPECT_TRUE(refitted.variance.isApprox(all.held_out.variance(groups[g])));
  }
}

TEST(Cholesky, RefusesWhatIsNotPositiveDefiniteOrFinite) {
  EXPECT_TRUE(Refused(Cholesky::Factor(Matrix::Ones(3, 3)), "not positive definite"));
  Matrix poisoned = RandomCovariance(40);
  poisoned(30, 7) = NAN;
  EXPECT_TRUE(Refused(Cholesky::Factor(poisoned), "not positive definite"));
}

TEST(PackedMatrix, MultipliesLikeEigenAtEverySize) {
  for (const Index rows : {1, 7, 24, 25, 61}) {
    for (const Index columns : {1, 3, 8, 21}) {
      const Matrix left = RandomMatrix(rows, 50, 1).triangularView<Eigen::Upper>();
      const Matrix right = RandomMatrix(50, columns, 2);
      const PackedMatrix packed(left);
      EXPECT_EQ(packed.Dense(), left);
      EXPECT_TRUE((packed * right).isApprox(left * right, 1e-14));
      EXPECT_EQ((packed * right).col(0), packed * right.col(0));
    }
  }
}

}  // namespace
}  // namespace curvegp
