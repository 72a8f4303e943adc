#include "curvegp/core/coupled/site_prediction.h"

#include "curvegp/core/coupled/site_validation.h"
#include "curvegp/core/simulation/weather.h"
#include "tests/core/coupled/networks.h"

namespace curvegp {
namespace {

const Vector kRatios = Eigen::Vector3d(0.2, 1, 6);

// Of predicted curves, against the values that were hidden.
struct Accuracy {
  double squares = 0;
  double inside = 0;
  double count = 0;

  void Add(const SiteCurve& curve, const Network& truth) {
    for (Index i = 0; i < curve.times.size(); ++i) {
      const double value =
          truth.series[curve.process].values(std::lround(curve.times[i]) - 1, curve.site);
      squares += std::pow(value - curve.mean[i], 2);
      inside += curve.lower[i] <= value && value <= curve.upper[i] ? 1 : 0;
      ++count;
    }
  }
  double rmse() const { return std::sqrt(squares / count); }
  double coverage() const { return inside / count; }
};

Network Weather(size_t stations, uint64_t seed) {
  Simulation weather = SimulateWeather(stations, seed);
  for (const auto& [name, values] : weather.columns) {
    for (size_t i = 0; i < stations; ++i) weather.samples[i].covariates[name] = values[i];
  }
  return *MakeNetwork(
      weather.samples,
      {.longitude = "longitude", .latitude = "latitude", .covariates = {"altitude"}});
}

TEST(SitePrediction, GapsAreFilledToTheNoiseWithHonestBands) {
  const Network truth = SimulateNetwork(30, 300, kRatios, 0.2, 1).network;
  Network network = truth;
  for (const int p : {0, 1}) {
    Matrix& values = network.series[p].values;
    values = (RandomMatrix(300, 30, 9 + p).array() > 0.8).select(kGap, values);
    values.col(p).head(80).setConstant(kGap);
  }
  ASSERT_OK_AND_ASSIGN(const std::vector<SiteCurve> curves, PredictSites(network, {}));
  Accuracy accuracy;
  for (const SiteCurve& curve : curves) accuracy.Add(curve, truth);
  EXPECT_EQ(accuracy.count, network.series[0].values.array().isNaN().count() +
                                network.series[1].values.array().isNaN().count());
  EXPECT_LT(accuracy.rmse(), 1.2 * 0.2);
  EXPECT_NEAR(accuracy.coverage(), 0.95, 0.02);
}

TEST(SitePrediction, ASitesOwnPersistentDepartureIsCarriedIntoItsGaps) {
  Network truth = SimulateNetwork(40, 400, kRatios, 0, 1).network;
  truth.series[0].values += 0.3 * Persistent(400, 40, 0.9, 7);
  Network network = truth;
  network.series[0].values =
      (RandomMatrix(400, 40, 8).array() > 1.3).select(kGap, truth.series[0].values);
  ASSERT_OK_AND_ASSIGN(const std::vector<SiteCurve> curves, PredictSites(network, {.patterns = 3}));
  Accuracy accuracy;
  for (const SiteCurve& curve : curves) accuracy.Add(curve, truth);
  // White noise would leave all of it, and both neighbours leave a third.
  EXPECT_LT(accuracy.rmse(), 0.5 * 0.3);
  EXPECT_GT(accuracy.coverage(), 0.93);
}

TEST(SitePrediction, ForecastsBeatTheMeanWithHonestBands) {
  Accuracy forecast;
  Accuracy mean;
  for (unsigned seed = 0; seed < 1000; seed += 10) {
    const Network truth = SimulateNetwork(12, 152, kRatios, 0.2, seed).network;
    Network past = truth;
    for (Series& series : past.series) {
      series.times.conservativeResize(150);
      series.values.conservativeResize(150, Eigen::NoChange);
    }
    ASSERT_OK_AND_ASSIGN(std::vector<SiteCurve> curves, PredictSites(past, {.horizon = 2}));
    for (SiteCurve& curve : curves) {
      forecast.Add(curve, truth);
      curve.mean.setConstant(past.series[curve.process].values.col(curve.site).mean());
      mean.Add(curve, truth);
    }
  }
  // With the true model it would be the root of 1 - (0.7^2 + 0.7^4) / 2, which is 0.8.
  EXPECT_LT(forecast.rmse() / mean.rmse(), 0.9);
  EXPECT_NEAR(forecast.coverage(), 0.95, 0.03);
}

TEST(SitePrediction, NewSitesGetHonestBandsThatTheOtherProcessNarrows) {
  Accuracy alone;
  Accuracy coupled;
  for (uint64_t seed = 0; seed < 6; ++seed) {
    const Network truth = Weather(130, seed);
    Network network = truth;
    network.series[0].values.rightCols(100).setConstant(kGap);
    network.series[1].values.rightCols(50).setConstant(kGap);
    ASSERT_OK_AND_ASSIGN(const std::vector<SiteCurve> curves, PredictSites(network, {}));
    for (const SiteCurve& curve : curves) {
      EXPECT_EQ(curve.method, curve.site < 80 ? SiteMethod::kCoupled : SiteMethod::kCurves);
      if (curve.process == 0) (curve.site < 80 ? coupled : alone).Add(curve, truth);
    }
  }
  EXPECT_LT(coupled.rmse(), 0.8 * alone.rmse());
  EXPECT_NEAR(alone.coverage(), 0.95, 0.03);
  EXPECT_NEAR(coupled.coverage(), 0.95, 0.03);
}

TEST(SitePrediction, ASiteWithAFewValuesIsKrigedAndNotExtrapolated) {
  Network network = Weather(20, 1);
  network.series[0].values.col(3).tail(100).setConstant(kGap);
  ASSERT_OK_AND_ASSIGN(const std::vector<SiteCurve> curves, PredictSites(network, {}));
  ASSERT_EQ(curves.size(), 1);
  EXPECT_EQ(curves[0].method, SiteMethod::kCoupled);
  EXPECT_EQ(curves[0].times.size(), 100);
}

TEST(SitePrediction, OnlyASiteUnlikeTheRecordedOnesIsFlagged) {
  Network network = Weather(64, 1);
  const Vector centre = network.locations.rowwise().mean();
  network.locations.rightCols(4).colwise() = centre;
  network.covariates.rightCols(4).setConstant(network.covariates.mean());
  network.series[0].values.rightCols(4).setConstant(kGap);
  network.locations(0, 61) += 0.5;
  network.covariates(0, 62) = -15'000;
  network.series[1].values.col(63) *= 100;
  ASSERT_OK_AND_ASSIGN(const std::vector<SiteCurve> curves, PredictSites(network, {}));
  ASSERT_EQ(curves.size(), 4);
  EXPECT_EQ(curves[0].outlier_reason, "");
  EXPECT_THAT(curves[1].outlier_reason, testing::HasSubstr("outside the network"));
  EXPECT_THAT(curves[2].outlier_reason, testing::HasSubstr("altitude is -15000"));
  EXPECT_THAT(curves[3].outlier_reason, testing::HasSubstr("other values"));
}

TEST(SitePrediction, BandsStopAtZeroOnlyWhereTheValuesPileUpAgainstIt) {
  Network network = SimulateNetwork(12, 200, kRatios, 0.2, 1).network;
  network.series[0].values = RandomMatrix(200, 12, 5).array().exp();
  network.series[1].values.array() += 0.01 - network.series[1].values.minCoeff();
  ASSERT_OK_AND_ASSIGN(const auto curves,
                       PredictSites(network, {.horizon = 20, .level = 1 - 1e-9}));
  std::array<double, 2> lowest = {HUGE_VAL, HUGE_VAL};
  for (const SiteCurve& curve : curves) {
    lowest[curve.process] = std::min(lowest[curve.process], curve.lower.minCoeff());
  }
  EXPECT_EQ(lowest[0], 0);
  EXPECT_LT(lowest[1], 0);
}

TEST(SitePrediction, AForecastCarriesOnATrendAndASeason) {
  Network truth = SimulateNetwork(12, 260, kRatios, 0.2, 1).network;
  const Eigen::ArrayXd times = truth.series[0].times;
  truth.series[0].values.colwise() += (0.1 * times + 5 * (times / 4).sin()).matrix();
  Network past = truth;
  for (Series& series : past.series) {
    series.times.conservativeResize(200);
    series.values.conservativeResize(200, Eigen::NoChange);
  }
  ASSERT_OK_AND_ASSIGN(const std::vector<SiteCurve> curves, PredictSites(past, {.horizon = 60}));
  Accuracy accuracy;
  for (const SiteCurve& curve : curves) {
    if (curve.process == 0) accuracy.Add(curve, truth);
  }
  // A return to the mean would be off by 13.
  EXPECT_LT(accuracy.rmse(), 3);
  EXPECT_GT(accuracy.coverage(), 0.85);
}

TEST(SitePrediction, IdenticalCurvesAreRepeatedAtANewSite) {
  Network network = Weather(9, 1);
  Matrix& values = network.series[0].values;
  const Vector curve = values.col(0);
  values.colwise() = curve;
  values.col(8).setConstant(kGap);
  ASSERT_OK_AND_ASSIGN(const std::vector<SiteCurve> curves, PredictSites(network, {}));
  EXPECT_TRUE(curves.at(0).mean.isApprox(curve, 1e-12));
}

TEST(SiteValidation, ScoresWhatPredictionGivesWithTheSitesHidden) {
  Network network = Weather(16, 2);
  network.series[0].values.col(1).head(10).setConstant(kGap);
  ASSERT_OK_AND_ASSIGN(const SiteValidation validation, ValidateSites(network, {.folds = 4}));
  const MethodScore& score = validation.scores[3];
  ASSERT_EQ(score.method, SiteMethod::kCoupled);

  Network hidden = network;
  hidden.series[0].values(Eigen::indexing::all, Eigen::seq(0, 15, 4)).setConstant(kGap);
  ASSERT_OK_AND_ASSIGN(const std::vector<SiteCurve> curves, PredictSites(hidden, {}));
  Accuracy first_site;
  first_site.Add(curves.front(), network);
  EXPECT_NEAR(score.site_rmse[0], first_site.rmse(), 1e-9);
}

TEST(SiteValidation, StopsWhenCancelled) {
  EXPECT_TRUE(Fails(ValidateSites(Weather(16, 2), {}, [] { return true; }),
                    absl::StatusCode::kCancelled, "cancelled"));
}

TEST(Evidence, SeveralDrawsAddTheirLikelihoods) {
  const std::vector<Term> terms = {{RandomMatrix(2, 9, 1), nullptr, {*ParseKernel("matern32")}}};
  const Matrix draws = RandomMatrix(9, 2, 2);
  const auto of = [&](const Matrix& targets) {
    return Evidence(terms, targets, {Vector::Ones(9)});
  };
  const Vector point = Starts(of(draws).parameters());
  Vector gradient;
  EXPECT_NEAR(*of(draws)(point, gradient),
              *of(draws.col(0))(point, gradient) + *of(draws.col(1))(point, gradient), 1e-10);
  ExpectExactGradient(of(draws));
}

}  // namespace
}  // namespace curvegp
