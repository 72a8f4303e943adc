#include "curvegp/core/coupled/patterns.h"

#include "curvegp/core/coupled/globe.h"
#include "tests/core/coupled/networks.h"

namespace curvegp {
namespace {

const Vector kRatios = Eigen::Vector3d(0.2, 1, 6);

Matrix Covariance(const Matrix& values) {
  const Matrix centred = values.rowwise() - values.colwise().mean();
  return centred.transpose() * centred / static_cast<double>(values.rows() - 1);
}

void ExpectBothCovariances(const Network& network, const Patterns& patterns) {
  const Matrix& w = patterns.weights;
  EXPECT_TRUE((w * w.transpose()).isApprox(Covariance(network.series[0].values), 1e-8));
  EXPECT_TRUE((w * patterns.ratios.asDiagonal() * w.transpose())
                  .isApprox(Covariance(network.series[1].values), 1e-8));
  EXPECT_NEAR(patterns.shares[0].sum(), 1, 1e-8);
  EXPECT_NEAR(patterns.shares[1].sum(), 1, 1e-8);
}

void ExpectRecovered(const KnownNetwork& known) {
  ASSERT_OK_AND_ASSIGN(const Expansion expansion, ComputeExpansion(known.network, 0));
  const Patterns& found = expansion.patterns;
  ASSERT_EQ(found.ratios.size(), kRatios.size());
  for (Index k = 0; k < kRatios.size(); ++k) {
    Index match = 0;
    const Vector cosines =
        found.weights.colwise().normalized().transpose() * known.patterns.col(k).normalized();
    EXPECT_GT(cosines.cwiseAbs().maxCoeff(&match), 0.99) << "pattern " << k;
    EXPECT_NEAR(std::log(found.ratios[match] / kRatios[k]), 0, 0.25) << "pattern " << k;
  }
}

TEST(Patterns, AllOfThemGiveBackBothCovariances) {
  const Network network = SimulateNetwork(9, 50, kRatios, 0.5, 1).network;
  ASSERT_OK_AND_ASSIGN(const Expansion expansion, ComputeExpansion(network, 9));
  ExpectBothCovariances(network, expansion.patterns);
}

TEST(Patterns, RecoverTheTruthFromNoisyToSingular) {
  for (const double noise : {0.2, 1e-3, 1e-7, 0.0}) {
    SCOPED_TRACE(noise);
    ExpectRecovered(SimulateNetwork(30, 3000, kRatios, noise, 2));
  }
}

TEST(Patterns, RecoverTheTruthThroughGaps) {
  KnownNetwork known = SimulateNetwork(30, 3000, kRatios, 0.2, 2);
  for (const int p : {0, 1}) {
    Matrix& values = known.network.series[p].values;
    values = (RandomMatrix(3000, 30, 9 + p).array() > 0.6).select(kGap, values);
    values.col(p).head(1000).setConstant(kGap);
    values.middleRows(100, 20).setConstant(kGap);
  }
  ExpectRecovered(known);
}

TEST(Patterns, ExistWhenEachProcessLacksSomeAndSitesOutnumberTimes) {
  Network network = SimulateNetwork(40, 8, kRatios, 1, 3).network;
  ASSERT_OK_AND_ASSIGN(const Expansion expansion, ComputeExpansion(network, kMaxPatterns));
  EXPECT_EQ(expansion.patterns.ratios.size(), 7 + 7);
  EXPECT_EQ((expansion.patterns.ratios.array() > 1e9).count(), 7);
  ExpectBothCovariances(network, expansion.patterns);
}

TEST(Patterns, AChangeOfUnitScalesOnlyTheRatios) {
  Network network = SimulateNetwork(20, 200, kRatios, 0.3, 4).network;
  ASSERT_OK_AND_ASSIGN(const Expansion before, ComputeExpansion(network, 0));
  network.series[1].values *= 1e9;
  ASSERT_OK_AND_ASSIGN(const Expansion after, ComputeExpansion(network, 0));
  EXPECT_TRUE(after.patterns.weights.isApprox(before.patterns.weights, 1e-8));
  EXPECT_TRUE(after.patterns.ratios.isApprox(1e18 * before.patterns.ratios, 1e-8));
}

TEST(Patterns, AConstantProcessIsRefused) {
  Network network = SimulateNetwork(8, 20, kRatios, 0.3, 5).network;
  network.series[1].values.setConstant(0.1);
  EXPECT_TRUE(Refused(ComputeExpansion(network, 0), "\"second\" does not vary"));
}

TEST(Globe, DistancesAreChordsAcrossTheDateLineAndThePole) {
  Matrix degrees(2, 4);
  degrees << 179, -179, 10, 190, 0, 0, 89, 89;
  const Matrix points = ToUnitSphere(degrees);
  const double two_degrees = 2 * std::sin(M_PI / 180);
  EXPECT_NEAR((points.col(0) - points.col(1)).norm(), two_degrees, 1e-14);
  EXPECT_NEAR((points.col(2) - points.col(3)).norm(), two_degrees, 1e-14);
}

}  // namespace
}  // namespace curvegp
