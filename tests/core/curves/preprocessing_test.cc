#include "curvegp/core/curves/preprocessing.h"

#include "Eigen/QR"
#include "curvegp/core/curves/basis.h"
#include "tests/core/curves/axes.h"
#include "tests/core/gp/gradient_check.h"

namespace curvegp {
namespace {

Matrix Preprocess(const Layout& layout, const char* steps, const Matrix& inputs) {
  return Preprocessor::Fit(layout, *ParsePreprocessing(steps), inputs).Apply(inputs);
}

TEST(SavitzkyGolay, HasThePublishedTapsOnAnEvenGrid) {
  const Vector response =
      SavitzkyGolay(AxisOn(EvenGrid(11, 0, 1)), 0, 5).Apply(Vector::Unit(11, 5));
  EXPECT_TRUE(response.segment(3, 5).isApprox(Vector{{-3, 12, 17, 12, -3}} / 35));
}

TEST(SavitzkyGolay, DifferentiatesAQuadraticExactlyOnAnUnevenGrid) {
  const Axis axis = AxisOn(UnevenGrid(30));
  const Eigen::ArrayXd t = axis.coordinates();
  const Vector values = 1 + 2 * t + 3 * t.square();
  EXPECT_TRUE(SavitzkyGolay(axis, 1, 7).Apply(values).isApprox((2 + 6 * t).matrix(), 1e-10));
  EXPECT_TRUE(SavitzkyGolay(axis, 2, 51).Apply(values).isApprox(Vector::Constant(30, 6), 1e-10));
}

TEST(SavitzkyGolay, MatchesALeastSquaresFitToEachWindowOfALongUnevenCurve) {
  const Axis axis = AxisOn(UnevenGrid(3000));
  const Vector& t = axis.coordinates();
  const Vector values = RandomMatrix(3000, 1, 1).array() + 100;
  for (const Index window : {5, 201}) {
    const Vector filtered = SavitzkyGolay(axis, 2, window).Apply(values);
    for (Index i = 0; i < 3000; i += 37) {
      const Index first = std::clamp<Index>(i - window / 2, 0, 3000 - window);
      const Vector u = t.segment(first, window).array() - t[i];
      Matrix powers(window, 3);
      powers << Vector::Ones(window), u, u.cwiseAbs2();
      const double exact = 2 * powers.householderQr().solve(values.segment(first, window))[2];
      // Rounding grows with the terms of the filter's sum, not with what is left of them.
      const double terms = 100 * static_cast<double>(window) / u.squaredNorm();
      EXPECT_NEAR(filtered[i], exact, 1e-11 * terms) << window << " at " << i;
    }
  }
}

TEST(SavitzkyGolay, DoesNotReachAcrossAGap) {
  const Axis axis = AxisOn(Grid({1, 2, 3, 4, 50, 51, 52, 53}));
  EXPECT_TRUE(SavitzkyGolay(axis, 1, 5).Apply(Vector{{0, 0, 0, 0, 9, 9, 9, 9}}).isZero(1e-9));
}

TEST(Preprocessor, ClipHoldsWildValuesAndLeavesPointsThatAreMostlyConstant) {
  const Layout layout({AxisOn(EvenGrid(2, 0, 1))}, {});
  const Matrix inputs{{1, 2, 3, 4, 1000}, {0, 0, 0, 0, 1000}};
  // The median is 3, and the quartiles are 2 apart.
  EXPECT_TRUE(Preprocess(layout, "clip", inputs)
                  .isApprox(Matrix{{1, 2, 3, 4, 3 + 5 * 2 / 1.35}, {0, 0, 0, 0, 1000}}));
  EXPECT_TRUE(HasSpikes(layout, inputs));
  EXPECT_FALSE(HasSpikes(layout, RandomMatrix(2, 1000, 1)));
  EXPECT_TRUE(Refused(ParsePreprocessing("snv+clip"), "first"));
}

TEST(Preprocessor, SnvRemovesOffsetAndGainButLeavesCovariates) {
  const Layout layout({AxisOn(EvenGrid(9, 0, 1))}, {"temperature"});
  Matrix inputs = RandomMatrix(10, 2, 1);
  inputs.col(1) = 3 * inputs.col(0).array() + 5;
  const Matrix outputs = Preprocess(layout, "snv", inputs);
  EXPECT_TRUE(outputs.col(0).head(9).isApprox(outputs.col(1).head(9)));
  EXPECT_NEAR(outputs.col(0).head(9).squaredNorm(), 8, 1e-12);
  EXPECT_EQ(outputs.row(9), inputs.row(9));
}

TEST(Preprocessor, ShiftMovesOnlyTheRealPartOfImpedance) {
  const Layout layout({AxisOn(Grid({1, 10}), "re"), AxisOn(Grid({1, 10}), "im")}, {});
  EXPECT_EQ(Preprocess(layout, "shift", Vector{{5, 3, -2, -1}}), (Vector{{2, 0, -2, -1}}));
}

TEST(Preprocessor, ScaleDropsAConstantPoint) {
  const Layout layout({AxisOn(Grid({1, 2}))}, {});
  EXPECT_EQ(Preprocess(layout, "scale", Matrix{{1, 5}, {7, 7}}), (Matrix{{-1, 1}, {0, 0}}));
}

TEST(Preprocessing, PrintsWhatItReadsAndNamesWhatIsWrong) {
  EXPECT_EQ(ToString(*ParsePreprocessing("SNV + d2:15+scale")), "snv+d2:15+scale");
  EXPECT_EQ(ToString(*ParsePreprocessing("raw")), "raw");
  EXPECT_TRUE(Refused(ParsePreprocessing("msc"), "is not one of"));
  EXPECT_TRUE(Refused(ParsePreprocessing("d1:4"), "odd number"));
  EXPECT_TRUE(Refused(ParsePreprocessing("scale+snv"), "must be the last"));
}

TEST(Basis, IsOrthonormalAndSpansWhatItShould) {
  const Axis axis = AxisOn(UnevenGrid(80));
  const auto weights = axis.weights().asDiagonal();
  const Eigen::ArrayXd t = axis.coordinates();
  const std::pair<Matrix, Vector> cases[] = {{CosineBasis(axis, 9), (3 * M_PI * t).cos()},
                                             {BSplineBasis(axis, 9), t.cube() - t}};
  for (const auto& [basis, member] : cases) {
    ASSERT_EQ(basis.cols(), 9);
    EXPECT_TRUE((basis.transpose() * weights * basis).isIdentity(1e-10));
    EXPECT_TRUE((basis * (basis.transpose() * weights * member)).isApprox(member, 1e-10));
  }
}

TEST(Basis, PrincipalComponentsRecoverTheGeneratingFunctions) {
  const Axis axis = AxisOn(UnevenGrid(20));
  const Matrix functions = CosineBasis(axis, 3).rightCols(2);
  // With fewer curves than points, and with more.
  for (const Index repeats : {1, 10}) {
    const Matrix scores = Matrix{{3, -3, 3, -3}, {1, 1, -1, -1}}.replicate(1, repeats);
    const Matrix found = PrincipalComponents(functions * scores, axis.weights(), 10);
    ASSERT_EQ(found.cols(), 2);
    EXPECT_TRUE(
        (found.transpose() * axis.weights().asDiagonal() * functions).cwiseAbs().isIdentity(1e-9));
  }
}

}  // namespace
}  // namespace curvegp
