// What a trained model flags, and what its notes say.
#include "curvegp/core/store/model_file.h"
#include "tests/core/models/partial_curves.h"

namespace curvegp {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::HasSubstr;

using Change = std::function<void(std::vector<double>& values, unsigned seed)>;

Dataset Changed(Dataset data, const Change& change) {
  for (unsigned seed = 0; Sample & sample : data.samples) change(sample.curves[0].values, ++seed);
  return data;
}

// The share of `data` that is flagged with a note that `matcher` accepts.
double Flagged(const Model& model, const Dataset& data,
               const testing::Matcher<std::string>& matcher = testing::_) {
  const auto hit = [&](const Prediction& p) {
    return p.novelty.outlier && matcher.Matches(p.novelty.reason);
  };
  return static_cast<double>(std::ranges::count_if(MustPredict(model, data.samples), hit)) /
         static_cast<double>(data.samples.size());
}

Model Reloaded(const Model& model) { return DecodeModel(EncodeModel(model).value()).value().model; }

const Model& MeatModel() {
  static const Model kModel = Reloaded(MustTrain(Meat(100, 1), Quick("scores", "snv")));
  return kModel;
}

void AddBand(std::vector<double>& values, unsigned) {
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] += 0.02 * std::exp(-std::pow((static_cast<double>(i) - 25) / 2, 2));
  }
}

TEST(Verdict, NamesTheCauseAndThePlaceOfEachFault) {
  const auto named = [](const Change& change, const testing::Matcher<std::string>& matcher) {
    return Flagged(MeatModel(), Changed(Meat(50, 2), change), matcher);
  };
  EXPECT_LT(Flagged(MeatModel(), Meat(300, 2)), 0.07);
  EXPECT_GT(named(AddBand, AllOf(HasSubstr("foreign"), ContainsRegex("(at|from) (89|90)[0-9]"))),
            0.9);
  EXPECT_GT(named(
                [](auto& values, unsigned seed) {
                  Vector::Map(values.data(), std::ssize(values)) +=
                      0.002 * RandomMatrix(std::ssize(values), 1, seed);
                },
                HasSubstr("noise")),
            0.8);
  EXPECT_GT(named(
                [](auto& values, unsigned) {
                  values.push_back(2 * values.back() - values.end()[-2]);
                  values.erase(values.begin());
                },
                HasSubstr("too low, so check the calibration of the axis")),
            0.5);
  EXPECT_EQ(named(
                [](auto& values, unsigned) {
                  for (double& value : values) value *= 100;
                },
                HasSubstr("check its unit")),
            1);
  EXPECT_EQ(named([](auto& values, unsigned) { std::ranges::fill(values, 0); }, HasSubstr("flat")),
            1);
}

TEST(Verdict, SeesAFaultInTheMeasuredPartOfAPartialCurve) {
  Dataset data = Changed(Meat(50, 2), AddBand);
  for (Sample& sample : data.samples) sample = Keeping(sample, [](size_t i) { return i < 70; });
  EXPECT_GT(Flagged(MeatModel(), data, HasSubstr("70 of 101 points were measured")), 0.9);
}

TEST(Verdict, WildTrainingRowsAreNamedAndChangeLittle) {
  const double clean = ScoreOn(MeatModel(), Meat(200, 2)).rmse;
  for (const double factor : {10.0, 0.001, 0.0}) {
    Dataset data = Meat(100, 1);
    for (const size_t row : {5, 6, 7, 8, 9}) {
      for (double& value : data.samples[row].curves[0].values) value *= factor;
    }
    ASSERT_OK_AND_ASSIGN(const Trained trained, Train(data, Quick("scores", "snv")));
    EXPECT_THAT(trained.notes, Contains(HasSubstr("left out as mistakes: id 6, 7, 8, 9, 10")));
    EXPECT_GT(Flagged(trained.model, Changed(Meat(50, 2), AddBand)), 0.9);
    EXPECT_LT(ScoreOn(trained.model, Meat(200, 2)).rmse, 1.1 * clean);
  }
}

TEST(Verdict, AFarRowWithAFarReferenceValueIsKept) {
  Dataset data = Cosines(60, 1, 0.01, [](const Vector& z) { return z[0]; });
  data.samples[0].curves[0] =
      CurveOn(EvenGrid(41, 0, 1), [](double t) { return 50 * M_SQRT2 * std::cos(M_PI * t); });
  data.targets[0].values[0] = 50;
  EXPECT_EQ(MustTrain(data, Quick("scores")).info().targets[0].samples, 60);
}

TEST(Verdict, ACodeInACovariateIsNamedAndLeavesItsLimitsAlone) {
  Dataset data = Meat(60, 1);
  for (Sample& sample : data.samples) sample.covariates["age"] = std::stod(sample.id);
  data.samples[7].covariates["age"] = data.samples[9].covariates["age"] = -999;
  TrainOptions options = Quick("curve", "snv");
  options.covariates = {"age"};
  ASSERT_OK_AND_ASSIGN(const Trained trained, Train(data, options));
  EXPECT_THAT(trained.notes,
              Contains(AllOf(HasSubstr("covariate \"age\""), HasSubstr("id 8, 10"))));
  for (Sample& sample : data.samples) sample.covariates["age"] = 200;
  EXPECT_EQ(Flagged(trained.model, data, HasSubstr("covariate \"age\" is 200")), 1);
}

TEST(Verdict, ACovariateAtOneLevelLosesItsCodesButKeepsItsOtherLevels) {
  Dataset data = Meat(60, 1);
  for (size_t i = 0; Sample & sample : data.samples) {
    sample.covariates["celsius"] = ++i <= 8 ? -999 : i <= 11 ? 45 : 25;
  }
  TrainOptions options = Quick("curve", "snv");
  options.covariates = {"celsius"};
  EXPECT_EQ(MustTrain(data, options).info().targets[0].samples, 52);
}

TEST(Verdict, ACovariateThatTheModelLacksIsRefused) {
  Sample sample = Meat(1, 2).samples[0];
  sample.covariates["temperature"] = 40;
  EXPECT_TRUE(
      Refused(MeatModel().Predict({&sample, 1}).value()[0], "no covariate \"temperature\""));
}

TEST(Verdict, FlagsAnAnswerWellBeyondTheReferenceValues) {
  // The target is a minor part of the curves, which stay ordinary when it leaves its range.
  const auto part = [](unsigned seed, double low, double high) {
    const Dataset all = Cosines(600, seed, 0.01, [](const Vector& z) { return z[3]; });
    Dataset data{{}, {{"y"}}};
    for (size_t i = 0; i < all.samples.size(); ++i) {
      const double value = all.targets[0].values[i].value();
      if (value < low || value > high) continue;
      data.samples.push_back(all.samples[i]);
      data.targets[0].values.emplace_back(value);
    }
    return data;
  };
  const Model model = Reloaded(MustTrain(part(1, -0.1, 0.1), Quick("scores")));
  EXPECT_EQ(Flagged(model, part(2, 0.16, 0.2), HasSubstr("well above its reference values")), 1);
  EXPECT_EQ(Flagged(model, part(2, -0.1, 0.1), HasSubstr("reference values")), 0);
}

TEST(Verdict, ImpedanceIsInOhmsOverHertzUnlessASampleSaysOtherwise) {
  Dataset data = Cells(60, 1);
  for (Sample& sample : data.samples) {
    for (Curve& curve : sample.curves) curve.units = {};
  }
  std::vector<Sample> both(2, data.samples[0]);
  for (Curve& curve : both[1].curves) {
    curve = {curve.name,
             Grid(ToStdVector(AsVector(curve.grid.positions()) / 1000)),
             ToStdVector(1000 * AsVector(curve.values)),
             {"kHz", "mOhm"}};
  }
  const std::vector<Prediction> answers = MustPredict(MustTrain(data, Quick("scores")), both);
  EXPECT_NEAR(answers[1].estimates[0].mean, answers[0].estimates[0].mean, 1e-6);
}

// Each class has a band of its own on the same kind of spectrum.
Dataset Materials(size_t each, const std::vector<int>& kinds, uint64_t seed) {
  Dataset data = Meat(each * kinds.size(), seed);
  data.targets[0] = {"kind", {}, {"a", "b", "c"}};
  for (size_t i = 0; Sample & sample : data.samples) {
    const int kind = kinds[i++ % kinds.size()];
    data.targets[0].values.emplace_back(kind);
    // Class c lies halfway between the others, where limits for all classes together see nothing.
    for (int k = 60; k < 70; ++k) sample.curves[0].values[k] += 0.01 * (kind == 2 ? 0.5 : kind);
  }
  return data;
}

TEST(Verdict, SaysNoneOfTheseForAClassThatTrainingNeverSaw) {
  for (const std::vector<int>& known : {std::vector{0, 1}, std::vector{0}}) {
    const Model model = Reloaded(MustTrain(Materials(50, known, 1), Quick("scores", "d1")));
    EXPECT_LT(Flagged(model, Materials(100, known, 2)), 0.12);
    EXPECT_GT(Flagged(model, Materials(100, {2}, 3), HasSubstr("none of these")), 0.9);
  }
}

TEST(Verdict, AnIdentityTestBearsAFewGapsButPassesNothingThatItCannotJudge) {
  const Model model = MustTrain(Thinned(Materials(50, {0}, 1), 100), Quick("scores"));
  EXPECT_LT(Flagged(model, Materials(100, {0}, 2)), 0.15);
  EXPECT_GT(Flagged(model, Materials(100, {1}, 3)), 0.9);
  EXPECT_EQ(Flagged(model, Thinned(Materials(20, {0}, 2), 10), HasSubstr("too few")), 1);
  EXPECT_TRUE(Refused(Train(Materials(6, {0}, 1)), "eight curves or more"));
}

TEST(Bounds, ATargetThatIsNeverNegativeGetsNoNegativeAnswerUnlessTheyAllowIt) {
  Dataset data = Cosines(60, 1, 0.2, [](const Vector& z) { return z[0] + 1; });
  for (std::optional<double>& value : data.targets[0].values) value = std::max(value.value(), 0.0);
  const auto least = [&](std::optional<Bounds> bounds) {
    TrainOptions options = Quick("scores");
    options.bounds = bounds;
    double lowest = HUGE_VAL;
    for (const Prediction& answer : MustPredict(Reloaded(MustTrain(data, options)), data.samples)) {
      lowest = std::min({lowest, answer.estimates[0].lower, answer.estimates[0].mean});
    }
    return lowest;
  };
  EXPECT_EQ(least(std::nullopt), 0);
  EXPECT_EQ(least(Bounds{-0.1, 99}), -0.1);
  EXPECT_LT(least(Bounds{}), -0.1);
  const Dataset lower = Cosines(200, 2, 0, [](const Vector& z) { return z[0] + 1; });
  for (const auto& [estimates, classes, curves, novelty] :
       MustPredict(MustTrain(data, Quick("scores")), lower.samples)) {
    EXPECT_TRUE(estimates[0].lower < estimates[0].upper || novelty.outlier);
  }
  EXPECT_TRUE(Refused(Train(data, {.bounds = Bounds{0, 1}}), "outside its bounds of 0 to 1"));
}

}  // namespace
}  // namespace curvegp
