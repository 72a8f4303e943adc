// Curves as targets.
#include "curvegp/core/analysis/evaluate.h"
#include "curvegp/core/store/model_file.h"
#include "tests/core/models/datasets.h"

namespace curvegp {
namespace {

constexpr Index kPositions = 30;

// The standard deviation of what no input explains: white noise, and a bump in the second half.
double Unexplained(double t) { return std::hypot(0.05, 0.3 * std::max(0.0, 2 * t - 1)); }

// Two shapes follow the input, one of them not linearly.
Dataset Responses(Index samples, unsigned seed) {
  const Grid grid = EvenGrid(kPositions, 0, 1);
  const Matrix noise = RandomMatrix(kPositions + 1, samples, seed + 100);
  Target target{"echo"};
  Dataset data = Cosines(samples, seed, 0, [&](const Vector& z) {
    const auto own = noise.col(std::ssize(target.curves));
    Index point = 0;
    target.curves.push_back(CurveOn(grid, [&](double t) {
      return 5 + t + z[0] * std::sin(2 * M_PI * t) + std::cos(3 * z[1]) * std::cos(2 * M_PI * t) +
             0.3 * std::max(0.0, 2 * t - 1) * own[kPositions] + 0.05 * own[point++];
    }));
    return 0;
  });
  data.targets = {target};
  return data;
}

// Of the outcomes from one position to another.
Score ScoreBetween(const Evaluation& evaluation, double low, double high) {
  Score score;
  double count = 0;
  double best = 0;
  for (const Outcome& outcome : evaluation.targets.at(0).outcomes) {
    if (outcome.position < low || outcome.position > high) continue;
    ++count;
    best += std::pow(Unexplained(*outcome.position), 2);
    score.rmse += std::pow(outcome.estimate.mean - outcome.reference, 2);
    score.coverage +=
        outcome.estimate.lower <= outcome.reference && outcome.reference <= outcome.estimate.upper;
  }
  return {.rmse = std::sqrt(score.rmse / best), .coverage = score.coverage / count};
}

TEST(Responses, ComeCloseToTheNoiseWithABandThatHoldsAllAlong) {
  ASSERT_OK_AND_ASSIGN(const Evaluation evaluation,
                       TrainAndTest(Responses(120, 1), Responses(400, 2), Quick("leading")));
  EXPECT_LT(ScoreBetween(evaluation, 0, 1).rmse, 1.3);
  EXPECT_NEAR(ScoreBetween(evaluation, 0, 0.5).coverage, 0.95, 0.035);
  EXPECT_NEAR(ScoreBetween(evaluation, 0.8, 1).coverage, 0.95, 0.035);
  EXPECT_EQ(evaluation.targets[0].samples, 400);
}

TEST(Responses, PredictOnlyTheScoresThatTheInputExplains) {
  EXPECT_THAT(MustTrain(Responses(120, 1), Quick("leading")).info().targets[0].latents.size(),
              testing::AllOf(testing::Ge(2), testing::Le(3)));

  Dataset unrelated = Responses(60, 1);
  unrelated.samples = Responses(60, 3).samples;
  EXPECT_EQ(MustTrain(unrelated, Quick("scores")).info().targets[0].latents.size(), 1);
  ASSERT_OK_AND_ASSIGN(const Evaluation evaluation,
                       TrainAndTest(unrelated, Responses(300, 2), Quick("scores")));
  EXPECT_NEAR(evaluation.targets[0].model.coverage, 0.95, 0.035);
}

TEST(Responses, MayLackPointsOrBeAbsent) {
  Dataset data = Responses(120, 1);
  const Matrix dice = RandomMatrix(kPositions, 120, 9);
  for (Index i = 0; i < 120; ++i) {
    Curve& curve = data.targets[0].curves[i];
    std::vector<double> positions;
    std::vector<double> values;
    for (Index point = 0; point < kPositions && i % 20 != 0; ++point) {
      if (dice(point, i) > 0.5) continue;
      positions.push_back(curve.grid[point]);
      values.push_back(curve.values[point]);
    }
    curve = {"", Grid(positions), values};
  }
  ASSERT_OK_AND_ASSIGN(const Evaluation evaluation,
                       TrainAndTest(data, Responses(400, 2), Quick("leading")));
  EXPECT_THAT(evaluation.notes,
              testing::Contains(testing::HasSubstr("6 of 120 rows have no \"echo\"")));
  EXPECT_EQ(evaluation.targets[0].outcomes.size(), 400 * kPositions);
  EXPECT_LT(ScoreBetween(evaluation, 0, 1).rmse, 1.4);
  EXPECT_NEAR(evaluation.targets[0].model.coverage, 0.95, 0.035);
}

TEST(Responses, StayPositiveUnderALogAndAnswerTheSameOnceSaved) {
  Dataset data = Responses(40, 1);
  Target level{"level"};
  for (Curve& curve : data.targets[0].curves) {
    for (double& value : curve.values) value = std::exp(3 * value - 15);
    level.values.emplace_back(curve.values[7]);
  }
  data.targets.push_back(level);
  TrainOptions options = Quick("scores");
  options.transform.kind = TargetTransform::Kind::kLog;
  const Model model = MustTrain(data, options);
  const ScratchFolder folder;
  ASSERT_OK(SaveModel(model, folder.path() / "echo.cgp"));
  ASSERT_OK_AND_ASSIGN(const StoredModel loaded, LoadModel(folder.path() / "echo.cgp"));
  EXPECT_OK(loaded.model.Explain());

  const Prediction before = MustPredict(model, data.samples)[5];
  const Prediction after = MustPredict(loaded.model, {&data.samples[5], 1})[0];
  EXPECT_EQ(after.estimates.at(0).mean, before.estimates.at(0).mean);
  for (Index i = 0; i < kPositions; ++i) {
    const Estimate& estimate = after.curves.at(0).at(i);
    EXPECT_GT(estimate.lower, 0);
    EXPECT_LT(estimate.latent_stddev, estimate.stddev);
    EXPECT_EQ(estimate.upper, before.curves[0][i].upper);
  }
}

TEST(Responses, AreNeverTakenAsInputs) {
  Dataset data = Responses(20, 1);
  Sample response{"", {data.samples[0].curves[0]}};
  response.curves[0].name = "Echo";
  EXPECT_TRUE(Refused(MustTrain(data, Quick("scores")).Predict({&response, 1})->at(0),
                      "which the model predicts"));
  data.samples[3].curves.push_back(response.curves[0]);
  EXPECT_TRUE(Refused(Train(data), "cannot be an input"));
}

TEST(Responses, RefuseCurvesThatNeverVaryOrAreNotFinite) {
  Dataset data = Responses(20, 1);
  data.targets[0].curves[4].values[2] = NAN;
  EXPECT_TRUE(Refused(Train(data), "sample \"5\", target \"echo\""));
  data.targets[0].curves.assign(20, Curve(data.targets[0].curves[0]));
  EXPECT_TRUE(Refused(Train(data), "all the same"));
}

}  // namespace
}  // namespace curvegp
