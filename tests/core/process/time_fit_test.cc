#include "curvegp/core/process/time_fit.h"

#include <cmath>

#include "curvegp/core/process/drift.h"
#include "curvegp/core/process/time_likelihood.h"
#include "tests/core/process/examples.h"
#include "tests/testing.h"

namespace curvegp {
namespace {

TEST(TimeLikelihood, DerivativesMatchFiniteDifferences) {
  const std::vector<Observation> observations = Measure(Circle, 12, 5, 0.1);
  TimeModel model = ModelOf("matern52(variance=1, lengthscale=2)");
  ASSERT_OK_AND_ASSIGN(const ObservationTable table, Tabulate(model, observations, 0));
  const Matrix drift = DriftBasis::Create(1, table.points)->At(table.points);
  model.noise_variance = 0.02;
  model.coregion = Matrix{{2, 0.5}, {0.5, 1}};
  ASSERT_OK_AND_ASSIGN(const TimeLikelihood here, EvaluateLikelihood(model, table, drift));

  // A step in everything at once.
  TimeModel moved = ModelOf("matern52(variance=1, lengthscale=2.000003)", 0.0200001);
  moved.coregion = Matrix{{2.000002, 0.499999}, {0.499999, 1.000001}};
  const Matrix gram_step = *JitteredGram(moved.kernel, table) - *JitteredGram(model.kernel, table);
  const double expected =
      here.gram_gradient.cwiseProduct(gram_step).sum() + here.noise_gradient.sum() * 1e-7 +
      here.coregion_gradient.cwiseProduct(*moved.coregion - *model.coregion).sum();
  EXPECT_NEAR(EvaluateLikelihood(moved, table, drift)->value - here.value, expected,
              1e-4 * std::abs(expected));
}

TEST(FitTimeModel, FindsTheNoiseOfShortAndLongSeries) {
  for (const int count : {200, 700}) {
    ASSERT_OK_AND_ASSIGN(const TimeModel model,
                         FitTimeModel(ModelOf("se"), Measure(Sine, count, 30, 0.1), {}));
    EXPECT_NEAR(std::sqrt(*model.noise_variance), 0.1, 0.015);
  }
}

TEST(FitTimeModel, GivesEachOrderItsOwnNoiseEvenInBlocksThatHoldNoValue) {
  std::vector<Observation> observations = Measure(Sine, 200, 30, 0.3);
  const auto cosine = [](double t) { return Vector::Constant(1, std::cos(t + 30)); };
  for (Observation slope : Measure(cosine, 500, 60, 0.02, 1)) {
    slope.time += 30;
    slope.order = 1;
    observations.push_back(slope);
  }
  ASSERT_OK_AND_ASSIGN(const TimeModel model, FitTimeModel(ModelOf("se"), observations, {}));
  EXPECT_EQ(model.drift_degree, 0);
  EXPECT_NEAR(std::sqrt(*model.NoiseVariance(0)), 0.3, 0.04);
  EXPECT_NEAR(std::sqrt(*model.NoiseVariance(1)), 0.02, 0.002);
}

TEST(FitTimeModel, FindsTheSignalWithinBurstsThatLieFarApart) {
  std::vector<Observation> observations = Measure(Sine, 60, 20, 0.1);
  for (size_t i = 30; i < observations.size(); ++i) observations[i].time += 3000;
  ASSERT_OK_AND_ASSIGN(const TimeModel model, FitTimeModel(ModelOf("matern52"), observations, {}));
  EXPECT_NEAR(std::sqrt(*model.noise_variance), 0.1, 0.03);
}

TEST(FitTimeModel, FindsThePeriod) {
  ASSERT_OK_AND_ASSIGN(const TimeModel model,
                       FitTimeModel(ModelOf("periodic"), Measure(Sine, 90, 70, 0.1), {}));
  EXPECT_NEAR(*model.kernel[0][0].period, 2 * M_PI, 0.02);
}

TEST(FitTimeModel, FindsTheCorrelationOfOutputs) {
  const auto curve = [](double t) { return Vector{{std::sin(t), -2 * std::sin(t)}}; };
  ASSERT_OK_AND_ASSIGN(const TimeModel model,
                       FitTimeModel(ModelOf("se"), Measure(curve, 50, 15, 0.05), {}));
  EXPECT_NEAR((*model.coregion)(0, 1) / (*model.coregion)(0, 0), -2, 0.05);
  EXPECT_NEAR((*model.coregion)(1, 1) / (*model.coregion)(0, 0), 4, 0.2);
}

TEST(FitTimeModel, KeepsWhatIsGivenAndFollowsAChangeOfUnits) {
  std::vector<Observation> observations = Measure(Sine, 30, 10, 0.1);
  ASSERT_OK_AND_ASSIGN(const TimeModel plain, FitTimeModel(ModelOf("se", 0.01), observations, {}));
  for (Observation& observation : observations) {
    observation.time *= 1e3;
    observation.values *= 1e-4;
  }
  ASSERT_OK_AND_ASSIGN(const TimeModel scaled,
                       FitTimeModel(ModelOf("se", 1e-10), observations, {}));
  EXPECT_EQ(scaled.noise_variance, 1e-10);
  EXPECT_NEAR(*scaled.kernel[0][0].lengthscale / *plain.kernel[0][0].lengthscale, 1e3, 10);
  EXPECT_NEAR(*scaled.kernel[0][0].variance / *plain.kernel[0][0].variance, 1e-8, 3e-10);
}

TEST(FitTimeModel, RefusesTooFewObservationsAndStopsWhenCancelled) {
  EXPECT_TRUE(Refused(FitTimeModel(ModelOf("se"), Measure(Sine, 2, 1, 0), {}), "at least 3"));
  EXPECT_TRUE(Fails(FitTimeModel(ModelOf("se"), Measure(Sine, 9, 1, 0), [] { return true; }),
                    absl::StatusCode::kCancelled, "cancelled"));
}

}  // namespace
}  // namespace curvegp
