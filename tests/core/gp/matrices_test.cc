#include "curvegp/core/gp/cholesky.h"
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

}  // namespace
}  // namespace curvegp
