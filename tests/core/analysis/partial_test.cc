// Training on partial curves and predicting them, their components, and what to measure next.
#include <set>

#include "curvegp/core/analysis/components.h"
#include "curvegp/core/analysis/evaluate.h"
#include "curvegp/core/analysis/suggestion.h"
#include "curvegp/core/store/model_file.h"
#include "tests/core/models/partial_curves.h"

namespace curvegp {
namespace {

using testing::HasSubstr;

const Model& MeatModel() {
  static const Model kModel = MustTrain(Meat(150, 1), Quick("scores", "snv+d2"));
  return kModel;
}

const Model& CellModel() {
  static const Model kModel = MustTrain(Cells(200, 1), Quick("scores", "scale"));
  return kModel;
}

double MeanStddev(const Model& model, const Dataset& data) {
  double sum = 0;
  for (const Prediction& p : MustPredict(model, data.samples)) sum += p.estimates[0].stddev;
  return sum / static_cast<double>(data.samples.size());
}

TEST(PartialSamples, KeepTheirCoverageAndAreFlaggedOnlyWithTooFewPoints) {
  double narrower = MeanStddev(MeatModel(), Meat(150, 2));
  for (const size_t count : {20, 8, 3, 1}) {
    const Dataset test = Thinned(Meat(150, 2), count);
    const Score score = ScoreOn(MeatModel(), test);
    EXPECT_GT(score.coverage, 0.9) << count;
    EXPECT_NEAR(score.flagged, count == 1, count == 3 ? 1 : 0.07) << count;
    EXPECT_THAT(MustPredict(MeatModel(), {test.samples.data(), 1})[0].novelty.reason,
                testing::HasSubstr(fmt::format("{} of 101 points were measured", count)));
    const double stddev = MeanStddev(MeatModel(), test);
    EXPECT_GT(stddev, std::exchange(narrower, stddev)) << count;
    EXPECT_LT(stddev, 2 * score.rmse) << count;
  }
}

TEST(PartialSamples, AFewMissingCellsHardlyMoveASecondDerivativeModel) {
  const Dataset test = Meat(30, 2);
  for (const Sample& whole : test.samples) {
    const std::vector<Prediction> both = MustPredict(
        MeatModel(), std::vector{whole, Keeping(whole, [](size_t i) { return i < 38 || i > 41; })});
    const Estimate& expected = both[0].estimates[0];
    EXPECT_NEAR(both[1].estimates[0].mean, expected.mean, expected.stddev);
  }
}

TEST(PartialSamples, MayStopShortOrLackAWholeCurve) {
  Dataset stopped = Cells(100, 2);
  Dataset real = stopped;
  for (Sample& sample : stopped.samples) sample = Keeping(sample, [](size_t i) { return i < 20; });
  for (Sample& sample : real.samples) sample.curves.pop_back();
  EXPECT_GT(ScoreOn(CellModel(), stopped).coverage, 0.9);
  EXPECT_GT(ScoreOn(CellModel(), real).coverage, 0.9);
}

TEST(PartialSamples, AreRefusedWithNothingToGoOnOrAMisspeltCurve) {
  std::vector<Sample> samples(3, Cells(5, 2).samples[0]);
  samples[0] = Keeping(samples[0], [](size_t) { return false; });
  samples[1].curves = {{"re", Grid({1e9, 2e9}), {1, 1}}};
  samples[2].curves[1].name = "imag";
  const auto answers = CellModel().Predict(samples).value();
  EXPECT_TRUE(Refused(answers[0], "no measured point"));
  EXPECT_TRUE(Refused(answers[1], "does not cover any"));
  EXPECT_TRUE(Refused(answers[2], "\"im\" is missing"));
}

TEST(PartialSamples, AreFlaggedForAWrongUnitOrAForeignShape) {
  Dataset wrong_unit = Thinned(Meat(20, 2), 10);
  Dataset jagged = wrong_unit;
  ScaleCurves(wrong_unit, 1000);
  for (Sample& sample : jagged.samples) {
    for (size_t i = 0; i < 10; i += 2) sample.curves[0].values[i] += 0.2;
  }
  EXPECT_NEAR(ScoreOn(MeatModel(), wrong_unit).flagged, 1, 1e-9);
  EXPECT_NEAR(ScoreOn(MeatModel(), jagged).flagged, 1, 1e-9);
}

TEST(PartialTraining, ScatteredGapsCostLittle) {
  const Trained trained = *Train(Thinned(Meat(150, 1), 80), Quick("scores", "snv+d2"));
  EXPECT_THAT(trained.notes, testing::Contains(HasSubstr("150 of 150 rows lack some points")));
  const Score score = ScoreOn(trained.model, Meat(300, 2));
  EXPECT_LT(score.rmse, 1.3 * ScoreOn(MeatModel(), Meat(300, 2)).rmse);
  EXPECT_GT(score.coverage, 0.9);
  EXPECT_LT(score.flagged, 0.05);
}

TEST(PartialTraining, SparseRowsNeitherSpoilNorWidenTheAnswersForCompleteOnes) {
  const Model model = MustTrain(Thinned(Meat(300, 1), 3, 2), Quick("scores", "snv+d2"));
  const Dataset test = Meat(300, 2);
  EXPECT_LT(ScoreOn(model, test).rmse, 1.3 * ScoreOn(MeatModel(), test).rmse);
  EXPECT_LT(MeanStddev(model, test), 1.5 * MeanStddev(MeatModel(), test));
  EXPECT_GT(ScoreOn(model, test).coverage, 0.9);
  EXPECT_GT(ScoreOn(model, Thinned(test, 3)).coverage, 0.9);
}

TEST(PartialTraining, AGridPerSampleGivesIntervalsThatCountTheirUncertaintyOnce) {
  const Model model = MustTrain(Visits(300, 4, 1), Quick("scores"));
  ASSERT_OK_AND_ASSIGN(const StoredModel loaded, DecodeModel(*EncodeModel(model)));
  for (const size_t count : {1, 4, 40}) {
    const Dataset test = Visits(400, count, 2);
    const Score score = ScoreOn(loaded.model, test);
    EXPECT_GT(score.coverage, 0.9) << count;
    EXPECT_LT(MeanStddev(loaded.model, test), 1.3 * score.rmse) << count;
    // One noisy reading often says too little.
    EXPECT_EQ(score.flagged<0.05, count> 1) << count << " " << score.flagged;
  }
  Dataset noisy = Visits(20, 8, 3);
  for (Sample& sample : noisy.samples) sample.curves[0].values[0] += 8;
  EXPECT_GT(ScoreOn(model, noisy).flagged, 0.8);
}

TEST(PartialSamples, AreAnsweredFromACovariateWhenTheCurvesNeverVary) {
  Dataset data = Cosines(20, 1, 0, [](const Vector& z) { return z[0]; });
  for (size_t i = 0; i < data.samples.size(); ++i) {
    std::ranges::fill(data.samples[i].curves[0].values, 2);
    data.samples[i].covariates["dose"] = *data.targets[0].values[i];
  }
  TrainOptions options = Quick("scores");
  options.covariates = {"dose"};
  ASSERT_OK_AND_ASSIGN(const StoredModel loaded,
                       DecodeModel(*EncodeModel(MustTrain(data, options))));
  const Score score = ScoreOn(loaded.model, Thinned(data, 3));
  EXPECT_LT(score.rmse, 0.05);
  EXPECT_EQ(score.flagged, 0);
}

TEST(PartialTraining, ASampleOutsideTheRangeIsAMistakeOnlyAmongDenseOnes) {
  TrainOptions options = Quick("scores");
  options.ranges.keep = {{0, 0.5}};
  EXPECT_OK(Train(Visits(100, 3, 1), options));
  Dataset dense = Meat(20, 1);
  dense.samples[4].curves[0] = {"", Grid({1, 2}), {3, 3}};
  EXPECT_TRUE(Refused(Train(dense, Quick("scores")), "sample \"5\": the curve: its grid, 1 to 2"));
}

TEST(PartialTraining, IsCrossValidated) {
  ASSERT_OK_AND_ASSIGN(const Evaluation evaluation,
                       CrossValidate(Visits(90, 5, 1), Quick("scores"), 3));
  EXPECT_LT(evaluation.targets[0].model.rmse, 0.5 * evaluation.targets[0].baseline.rmse);
}

TEST(Components, OfDenseCurvesAreTheCosinesThatMadeThem) {
  const Dataset data = Cosines(2000, 1, 0, [](const Vector& z) { return z[0]; });
  ASSERT_OK_AND_ASSIGN(const Components found, FindComponents(data.samples));
  EXPECT_TRUE(found.eigenvalues.isApprox(Vector{{1, 1 / 4.0, 1 / 9.0, 1 / 16.0}}, 0.1));
  EXPECT_NEAR(found.shares.sum(), 1, 1e-9);
  const Components::Curve& curve = found.curves[0];
  const Vector cosine = M_SQRT2 * (M_PI * AsVector(curve.grid.positions())).array().cos();
  EXPECT_TRUE(curve.functions.col(0).cwiseAbs().isApprox(cosine.cwiseAbs(), 0.05));
  EXPECT_TRUE((curve.mean + curve.functions * found.scores.col(7))
                  .isApprox(AsVector(data.samples[7].curves[0].values), 1e-9));
}

TEST(Components, OfSparseCurvesRecoverTheMeanTheFunctionsAndTheNoise) {
  ASSERT_OK_AND_ASSIGN(const Components found,
                       FindComponents(Visits(1000, 4, 1).samples, {.count = 2}));
  ASSERT_TRUE(found.smoothed);
  const Components::Curve& curve = found.curves[0];
  const Eigen::ArrayXd t = AsVector(curve.grid.positions());
  EXPECT_TRUE(found.eigenvalues.isApprox(Eigen::Vector2d(4, 1), 0.15));
  EXPECT_NEAR(curve.noise_variance, 0.09, 0.015);
  EXPECT_LT((curve.mean.array() - (6 * t).sin()).abs().mean(), 0.15);
  EXPECT_LT((curve.functions.col(0).array() - 1).abs().mean(), 0.1);
  EXPECT_LT((curve.functions.col(1).array().abs() - M_SQRT2 * (M_PI * t).cos().abs()).abs().mean(),
            0.1);
}

TEST(Components, NameWhatIsWrong) {
  const std::vector<Sample> same(5, Meat(1, 1).samples[0]);
  EXPECT_TRUE(Refused(FindComponents(same), "all the same"));
  EXPECT_TRUE(Refused(FindComponents(Meat(2, 1).samples), "at least 3"));
  EXPECT_TRUE(Refused(FindComponents(Meat(9, 1).samples, {.count = 33}), "from 1 to 32"));
  EXPECT_TRUE(Refused(FindComponents(Meat(9, 1).samples, {.most_cells = 500}), "too much memory"));
}

TEST(Suggest, ChosenPointsBeatRandomOnesByAboutTheErrorThatWasExpected) {
  ASSERT_OK_AND_ASSIGN(const Suggestions plan, Suggest(MeatModel(), {.count = 5}));
  std::set<double> chosen;
  for (const Suggestions::Step& step : plan.steps) chosen.insert(step.position);
  ASSERT_EQ(chosen.size(), 5);
  Dataset test = Meat(200, 2);
  const Grid grid = test.samples[0].curves[0].grid;
  const double random = ScoreOn(MeatModel(), Thinned(test, 5)).rmse;
  for (Sample& sample : test.samples) {
    sample = Keeping(sample, [&](size_t i) { return chosen.contains(grid[i]); });
  }
  const double error = ScoreOn(MeatModel(), test).rmse;
  EXPECT_LT(error, 0.6 * random);
  EXPECT_NEAR(plan.steps.back().expected_error, error, 0.35 * error);
  EXPECT_NEAR(plan.current_error, 12, 4);
}

TEST(Suggest, MeasuresReAndImTogetherAndNothingTwice) {
  const Sample whole = Cells(5, 2).samples[0];
  const Grid grid = whole.curves[0].grid;
  ASSERT_OK_AND_ASSIGN(
      const Suggestions plan,
      Suggest(CellModel(), {.measured = Keeping(whole, [](size_t i) { return i > 1; })}));
  ASSERT_EQ(plan.steps.size(), 2);
  EXPECT_THAT(plan.steps[0].curves, testing::ElementsAre("re", "im"));
  EXPECT_EQ((std::set{plan.steps[0].position, plan.steps[1].position}),
            (std::set{grid[0], grid[1]}));
  EXPECT_TRUE(Suggest(CellModel(), {.measured = whole})->steps.empty());
}

TEST(Suggest, NamesWhatIsWrong) {
  EXPECT_TRUE(
      Fails(Suggest(MeatModel(), {.target = "salt"}), absl::StatusCode::kNotFound, "it has fat"));
  EXPECT_TRUE(Refused(Suggest(MeatModel(), {.count = 101}), "from 1 to 100"));
  EXPECT_TRUE(Fails(Suggest(MeatModel(), {}, [] { return true; }), absl::StatusCode::kCancelled,
                    "cancelled"));
}

}  // namespace
}  // namespace curvegp
