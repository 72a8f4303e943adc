#include "curvegp/core/analysis/evaluate.h"

#include "tests/core/models/datasets.h"

namespace curvegp {
namespace {

TEST(Evaluate, TestSetMetricsMatchPredictions) {
  const Dataset test = Meat(50, 2);
  ASSERT_OK_AND_ASSIGN(const Evaluation evaluation,
                       TrainAndTest(Meat(40, 1), test, Quick("scores")));
  const Score score = ScoreOn(MustTrain(Meat(40, 1), Quick("scores")), test);
  const auto& [name, samples, model, baseline, outcomes] = evaluation.targets[0];
  EXPECT_NEAR(model.rmse, score.rmse, 1e-12);
  EXPECT_NEAR(model.coverage, score.coverage, 1e-12);
  EXPECT_NEAR(model.r2, 1 - 50.0 / 49 / (model.rpd * model.rpd), 1e-12);
  EXPECT_LE(baseline.r2, 0);
  EXPECT_GT(model.log_predictive_probability, baseline.log_predictive_probability + 1);
}

TEST(Evaluate, KeepsGroupsWholeAndUsesFewerFoldsForFewGroups) {
  const Dataset data = Cells(60, 1);
  ASSERT_OK_AND_ASSIGN(const Evaluation evaluation, CrossValidate(data, Quick("curve"), 10));
  EXPECT_EQ(evaluation.folds, std::stod(data.groups.back()));
  EXPECT_LT(evaluation.folds, 10);
  ASSERT_EQ(evaluation.targets[0].outcomes.size(), 60);
  for (const Outcome& outcome : evaluation.targets[0].outcomes) {
    EXPECT_EQ(outcome.fold, std::stod(data.groups[outcome.sample]));
  }
  EXPECT_EQ(CrossValidate(Meat(8, 1), Quick("curve"), 0)->folds, 8);
}

TEST(Evaluate, FindsNothingInPureNoise) {
  const Dataset data = Cosines(60, 1, 1, [](const Vector&) { return 0; });
  EXPECT_LT(CrossValidate(data, Quick("bands"), 5)->targets[0].model.r2, 0.05);
}

}  // namespace
}  // namespace curvegp
