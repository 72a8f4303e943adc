#include "curvegp/core/coupled/kalman.h"

#include "curvegp/core/gp/cholesky.h"
#include "tests/core/coupled/networks.h"

namespace curvegp {
namespace {

// From the response to one innovation, so independently of the Levinson recursion.
Vector Autocovariances(const Vector& coefficients, double innovation_variance, Index count) {
  constexpr Index kLength = 2000;
  Vector response = Vector::Unit(kLength + count, 0);
  for (Index t = 1; t < response.size(); ++t) {
    for (Index j = 0; j < std::min(t, coefficients.size()); ++j) {
      response[t] += coefficients[j] * response[t - 1 - j];
    }
  }
  return Vector::NullaryExpr(count, [&](Index lag) {
    return innovation_variance * response.head(kLength).dot(response.segment(lag, kLength));
  });
}

TEST(Autoregression, FindsTheOrderAndCoefficientsThroughGaps) {
  Vector series = RandomMatrix(20'000, 1, 1);
  for (Index t = 2; t < series.size(); ++t) series[t] += 1.2 * series[t - 1] - 0.5 * series[t - 2];
  for (Index t = 0; t < series.size(); t += 11) series[t] = kGap;
  const Autoregression fit = FitAutoregression(series, 1e-9);
  ASSERT_EQ(fit.coefficients.size(), 2);
  EXPECT_LT((fit.coefficients - Eigen::Vector2d(1.2, -0.5)).norm(), 0.03);
  EXPECT_NEAR(fit.innovation_variance, 1, 0.05);
}

TEST(Autoregression, ItsAutocovariancesAreThoseOfItsCoefficients) {
  Vector series = RandomMatrix(2000, 1, 2);
  for (Index t = 3; t < series.size(); ++t) series[t] += 0.4 * series[t - 1] + 0.4 * series[t - 3];
  const Autoregression fit = FitAutoregression(series, 1e-9);
  ASSERT_EQ(fit.coefficients.size(), 3);
  EXPECT_TRUE(fit.autocovariances.isApprox(
      Autocovariances(fit.coefficients, fit.innovation_variance, 3), 1e-10));
}

TEST(Kalman, MatchesConditioningTheJointGaussian) {
  constexpr Index kTimes = 14;
  constexpr Index kSites = 4;
  DynamicModel model{RandomMatrix(kSites, 3, 3), {}, Eigen::Vector4d(0.1, 0.5, 1e-4, 2)};
  Matrix joint = Matrix::Zero(kTimes * kSites, kTimes * kSites);
  for (const Vector& coefficients :
       {Vector(Eigen::Vector3d(0.5, -0.3, 0.4)), Vector(Vector::Constant(1, 0.9)),
        Vector(Eigen::Vector2d(1.2, -0.5))}) {
    const Vector lags = Autocovariances(coefficients, 0.7, kTimes);
    const Vector loading = model.loadings.col(std::ssize(model.dynamics));
    joint += Matrix::NullaryExpr(joint.rows(), joint.cols(), [&](Index i, Index j) {
      return loading[i / kTimes] * loading[j / kTimes] * lags[std::abs(i % kTimes - j % kTimes)];
    });
    model.dynamics.push_back({coefficients, 0.7, lags.head(coefficients.size())});
  }
  Matrix values = RandomMatrix(kTimes, kSites, 4);
  values(0, 1) = values(5, 2) = values(5, 3) = kGap;
  values.row(7).setConstant(kGap);
  values.bottomRows(3).setConstant(kGap);
  ASSERT_OK_AND_ASSIGN(const CurveBands bands, KalmanSmooth(model, values));

  const Vector cells = values.reshaped();
  const Vector noise = model.noise_variances.transpose().replicate(kTimes, 1).reshaped();
  Indices seen = FirstIndices(cells.size());
  std::erase_if(seen, [&](Index i) { return std::isnan(cells[i]); });
  Matrix observed = joint(seen, seen);
  observed.diagonal() += noise(seen);
  const Matrix cross = joint(seen, Eigen::indexing::all);
  const Matrix gains = Cholesky::Factor(observed)->Solve(cross).transpose();
  EXPECT_TRUE(bands.mean.reshaped().isApprox(gains * Vector(cells(seen)), 1e-9));
  EXPECT_TRUE(
      bands.variance.reshaped().isApprox(Matrix(joint - gains * cross).diagonal() + noise, 1e-9));
}

}  // namespace
}  // namespace curvegp
