#include "curvegp/core/gp/kernel_expression.h"

#include "tests/testing.h"

namespace curvegp {
namespace {

TEST(KernelExpression, ProductsBindTighterThanSums) {
  ASSERT_OK_AND_ASSIGN(const auto sum, ParseKernel(" Linear + SE(lengthscale = 2e+1)*periodic "));
  ASSERT_EQ(sum.size(), 2);
  ASSERT_EQ(sum[1].size(), 2);
  EXPECT_EQ(sum[0][0].kind, KernelKind::kLinear);
  EXPECT_EQ(sum[1][0].lengthscale, 20);
  EXPECT_FALSE(sum[1][0].variance.has_value());
}

TEST(KernelExpression, PrintsWhatItReads) {
  const std::string text = "rq(variance=0.1, alpha=3) * poly(offset=1e-07, degree=3) + matern12";
  EXPECT_EQ(ToString(*ParseKernel(text)), text);
}

TEST(KernelExpression, NamesWhatIsWrong) {
  EXPECT_TRUE(Refused(ParseKernel("rbf"), "is not one of se, matern12"));
  EXPECT_TRUE(Refused(ParseKernel("se +"), "is not one of"));
  EXPECT_TRUE(Refused(ParseKernel("se(alpha=1)"), "se has no setting \"alpha\""));
  EXPECT_TRUE(Refused(ParseKernel("se(lengthscale=-1)"), "positive number"));
  EXPECT_TRUE(Refused(ParseKernel("se(lengthscale=1"), "expected )"));
  EXPECT_TRUE(Refused(ParseKernel("poly(degree=1.5)"), "whole number"));
  EXPECT_TRUE(Refused(ParseKernel("se se"), "expected + or *"));
}

}  // namespace
}  // namespace curvegp
