// What must hold of every family.
#include "curvegp/core/models/families/family.h"
#include "curvegp/core/store/model_file.h"
#include "tests/core/models/partial_curves.h"

namespace curvegp {
namespace {

class EveryFamily : public testing::TestWithParam<std::string> {};

double Energy(const Vector& z) { return 3 + z[0] + 0.5 * z[1] + 0.4 * z.squaredNorm(); }

TEST_P(EveryFamily, LearnsFarMoreThanTheMeanWithHonestIntervals) {
  const bool length = GetParam() == "length";
  const Score score = length
                          ? ScoreOn(MustTrain(Wiggles(80, 1), Quick("length")), Wiggles(300, 2))
                          : ScoreOn(MustTrain(Meat(80, 1), Quick(GetParam(), "snv")), Meat(300, 2));
  // Predicting the mean gives 0.68 and 13.
  EXPECT_LT(score.rmse, length ? 0.15 : 1.5);
  EXPECT_GT(score.coverage, 0.88);
}

TEST_P(EveryFamily, CoversFromFivePointsOfAHundred) {
  const Model model = MustTrain(Meat(80, 1), Quick(GetParam(), "snv"));
  EXPECT_GT(ScoreOn(model, Thinned(Meat(100, 2), 5)).coverage, 0.88);
}

TEST_P(EveryFamily, TakesTwoCurvesCovariatesAndTwoTargets) {
  const auto with_dose = [](Dataset data, unsigned seed) {
    const Vector doses = RandomMatrix(std::ssize(data.samples), 1, seed);
    data.targets.push_back({"response", {}});
    for (Index i = 0; i < doses.size(); ++i) {
      data.samples[i].covariates["dose"] = doses[i];
      data.targets[1].values.emplace_back(5 * doses[i]);
    }
    return data;
  };
  TrainOptions options = Quick(GetParam(), "shift");
  options.covariates = {"dose"};
  const Model model = MustTrain(with_dose(Cells(75, 1), 1), options);
  const Dataset test = with_dose(Cells(60, 2), 2);
  EXPECT_LT(ScoreOn(model, test, 0).rmse, 5);
  EXPECT_LT(ScoreOn(model, test, 1).rmse, 0.5);
}

TEST_P(EveryFamily, AnswersDoNotDependOnTheBatchOrOnSaving) {
  const Model model = MustTrain(Meat(30, 1), Quick(GetParam(), "snv+d1"));
  Dataset test = Thinned(Meat(45, 2), 60, 4);
  test.samples[3].curves[0].values[50] += 1;
  const std::vector<Prediction> together = MustPredict(model, test.samples);
  std::vector<Prediction> alone;
  for (const Sample& sample : test.samples) alone.push_back(MustPredict(model, {&sample, 1})[0]);
  EXPECT_EQ(Numbers(alone), Numbers(together));

  const std::string file = *EncodeModel(model);
  ASSERT_OK_AND_ASSIGN(const StoredModel loaded, DecodeModel(file));
  EXPECT_EQ(Numbers(MustPredict(loaded.model, test.samples)), Numbers(together));
  EXPECT_TRUE(*EncodeModel(loaded.model) == file);
  EXPECT_OK(loaded.model.Explain());
}

TEST_P(EveryFamily, LowRankSolverGivesTheExactAnswersWhenEveryRowIsInducing) {
  const Dataset data = Cosines(40, 1, 0.1, Energy);
  const Dataset test = Cosines(5, 2, 0, Energy);
  TrainOptions options = Quick(GetParam());
  const auto exact = MustPredict(MustTrain(data, options), test.samples);
  options.solver = SolverKind::kLowRank;
  const auto low_rank = MustPredict(MustTrain(data, options), test.samples);
  for (size_t i = 0; i < exact.size(); ++i) {
    const Estimate& expected = exact[i].estimates[0];
    EXPECT_NEAR(low_rank[i].estimates[0].mean, expected.mean, 0.02 * expected.stddev);
    EXPECT_NEAR(low_rank[i].estimates[0].stddev, expected.stddev, 0.02 * expected.stddev);
  }
}

TEST_P(EveryFamily, AChangeOfUnitChangesOnlyTheUnit) {
  Dataset data = Cosines(40, 1, 0.1, Energy);
  Dataset test = Cosines(5, 2, 0, Energy);
  const auto before = MustPredict(MustTrain(data, Quick(GetParam())), test.samples);
  ScaleCurves(data, 1e-6);
  ScaleCurves(test, 1e-6);
  for (std::optional<double>& value : data.targets[0].values) *value *= 1e6;
  const auto after = MustPredict(MustTrain(data, Quick(GetParam())), test.samples);
  for (size_t i = 0; i < before.size(); ++i) {
    const Estimate& expected = before[i].estimates[0];
    EXPECT_NEAR(after[i].estimates[0].mean / 1e6, expected.mean, 1e-3 * expected.stddev);
    EXPECT_NEAR(after[i].estimates[0].stddev / 1e6, expected.stddev, 1e-3 * expected.stddev);
  }
}

TEST_P(EveryFamily, FitsEightSamplesWithRepeatsAConstantPointAndNoNoise) {
  Dataset data = Cosines(8, 1, 0, Energy);
  data.samples[7] = data.samples[0];
  data.targets[0].values[7] = data.targets[0].values[0];
  for (Sample& sample : data.samples) sample.curves[0].values[5] = 2;
  for (const Prediction& prediction :
       MustPredict(MustTrain(data, {.model = GetParam()}), data.samples)) {
    EXPECT_GT(prediction.estimates[0].stddev, 0);
    EXPECT_LT(prediction.estimates[0].lower, prediction.estimates[0].upper);
  }
}

TEST_P(EveryFamily, FitsVeryShortCurvesBesideOneThatNeverVaries) {
  for (const double end : {0.03, 0.06, 0.3}) {
    for (const bool flat : {false, true}) {
      Dataset data = Cosines(12, 1, 0.1, Energy);
      for (Sample& sample : data.samples) {
        sample.curves[0].name = "live";
        if (flat) sample.curves.push_back({"flat", EvenGrid(41, 0, 1), std::vector<double>(41, 0)});
      }
      const Model model = MustTrain(data, {.model = GetParam(), .ranges = {.keep = {{0, end}}}});
      ASSERT_OK_AND_ASSIGN(const StoredModel loaded, DecodeModel(*EncodeModel(model)));
      EXPECT_GT(MustPredict(loaded.model, data.samples)[0].estimates[0].stddev, 0);
      EXPECT_OK(loaded.model.Explain());
    }
  }
}

TEST_P(EveryFamily, TakesAnyKernel) {
  const Dataset data = Cosines(25, 1, 0.1, Energy);
  for (const char* kernel : {"matern12", "rq * periodic + poly", "se(lengthscale=0.7)"}) {
    TrainOptions options = Quick(GetParam());
    options.family.kernel = kernel;
    options.family.hyperpriors = false;
    const std::string fitted = MustTrain(data, options).info().targets[0].candidates[0].kernel;
    EXPECT_THAT(fitted, testing::HasSubstr(std::string(kernel, 2)));
    if (kernel[0] == 's') {
      EXPECT_THAT(fitted, testing::HasSubstr("lengthscale=0.7)"));
    }
  }
}

std::vector<std::string> Names() {
  std::vector<std::string> names = {"auto"};
  for (const Family* family : Families()) names.emplace_back(family->name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Families, EveryFamily, testing::ValuesIn(Names()),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace curvegp
