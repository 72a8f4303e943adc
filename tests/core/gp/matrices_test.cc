#include "curvegp/core/gp/cholesky.h"
#include "curvegp/core/gp/packed_matrix.h"
#include "tests/core/gp/gradient_check.h"

namespace curvegp {
namespace {

Matrix RandomCovariance(Index size) {
  const Matrix root = RandomMatrix(size, size, 1);
  return root * root.transpose() + Matrix::Identity(size, size);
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
