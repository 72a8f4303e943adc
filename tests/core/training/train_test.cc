#include <atomic>
#include <climits>
#include <mutex>
#include <set>
#include <thread>

#include "curvegp/core/store/model_file.h"
#include "tests/core/models/datasets.h"

namespace curvegp {
namespace {

using testing::Contains;
using testing::HasSubstr;

TEST(Train, IsDeterministicAndReportsProgress) {
  std::vector<double> shares;
  const TrainOptions options{.seed = 7, .progress = [&](double share) { shares.push_back(share); }};
  const std::string first = *EncodeModel(MustTrain(Meat(40, 1), options));
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.back(), 1);
  EXPECT_TRUE(*EncodeModel(MustTrain(Meat(40, 1), options)) == first);
}

TEST(Train, KeepsToOneThreadIfAskedAndGivesTheSameModel) {
  std::mutex mutex;
  std::set<std::thread::id> threads;
  const auto record = [&] {
    const std::lock_guard lock(mutex);
    threads.insert(std::this_thread::get_id());
    return false;
  };
  const Model alone = MustTrain(Meat(40, 1), {.cancelled = record, .threads = 1});
  EXPECT_EQ(threads.size(), 1);
  EXPECT_TRUE(*EncodeModel(alone) == *EncodeModel(MustTrain(Meat(40, 1))));
}

TEST(Train, EndsWithCancelledAtAnyStageAndSoonAfterItIsAsked) {
  Dataset classes = Meat(40, 1);
  classes.targets[0].classes = {"lean", "fair", "fatty"};
  for (std::optional<double>& value : classes.targets[0].values) value = std::floor(*value / 17);
  for (const Dataset& data : {Meat(40, 1), classes}) {
    std::atomic<int> polls = 0;
    int allowed = INT_MAX;
    TrainOptions options = Quick("auto");
    options.solver = SolverKind::kLowRank;
    options.cancelled = [&] { return ++polls > allowed; };
    ASSERT_OK(Train(data, options));
    const int all = polls;
    for (int tenths = 0; tenths < 10; ++tenths) {
      polls = 0;
      allowed = all * tenths / 10;
      EXPECT_TRUE(Fails(Train(data, options), absl::StatusCode::kCancelled, "cancelled"));
      EXPECT_LT(polls, allowed + 100);
    }
  }
}

TEST(Train, StatesTheErrorOfTheMeanThatItPredictsUnderATransform) {
  Dataset data = Cosines(60, 1, 0.7, [](const Vector& z) { return z[0]; });
  for (std::optional<double>& value : data.targets[0].values) value = std::exp(*value);
  TrainOptions options = Quick("scores");
  options.transform.kind = TargetTransform::Kind::kLog;
  const TargetInfo info = MustTrain(data, options).info().targets[0];
  double squares = 0;
  for (const HeldOutSample& held : info.held_out)
    squares += std::pow(held.mean - held.reference, 2);
  EXPECT_NEAR(info.held_out_rmse, std::sqrt(squares / 60), 1e-12);
}

TEST(Train, LeavesOutAndCountsRowsWithoutATarget) {
  Dataset data = Meat(20, 1);
  data.targets[0].values[3].reset();
  data.samples[3].curves.clear();
  ASSERT_OK_AND_ASSIGN(const Trained trained, Train(data, Quick("curve")));
  EXPECT_THAT(trained.notes, Contains(HasSubstr("1 of 20 rows have no \"fat\"")));
  EXPECT_EQ(trained.model.info().targets[0].held_out.size(), 19);
}

TEST(Train, NamesWhatIsWrong) {
  const auto refused = [](const auto& spoil, std::string_view part) {
    Dataset data = Meat(10, 1);
    TrainOptions options = Quick("curve");
    spoil(data, options);
    return Refused(Train(data, options), part);
  };
  EXPECT_TRUE(
      refused([](Dataset& d, auto&) { d.targets[0].values.assign(10, 3); }, "constant at 3"));
  EXPECT_TRUE(refused([](Dataset& d, auto&) { d = Meat(3, 1); }, "training takes 4 to"));
  EXPECT_TRUE(refused([](Dataset& d, auto&) { d.samples[4].curves[0].values[0] = NAN; },
                      "sample \"5\": the curve: its value at 850 is NaN"));
  EXPECT_TRUE(
      refused([](Dataset& d, auto&) { d.samples.assign(10, d.samples[0]); }, "all the same"));
  EXPECT_TRUE(refused([](Dataset& d, auto&) { d.groups.assign(10, "a"); }, "one group"));
  EXPECT_TRUE(refused([](auto&, TrainOptions& o) { o.model = "pls"; }, "not one of auto, ind"));
  EXPECT_TRUE(
      refused([](auto&, TrainOptions& o) { o.covariates = {"age"}; }, "\"age\" is missing"));
  EXPECT_TRUE(refused([](auto&, TrainOptions& o) { o.covariates = {"FAT"}; }, "named twice"));
  EXPECT_TRUE(refused(
      [](auto&, TrainOptions& o) {
        for (size_t i = 0; i < kMaxInputs; ++i) o.covariates.push_back(std::to_string(i));
      },
      "up to 4096 curves and covariates, not 4097"));
  EXPECT_TRUE(refused([](auto&, TrainOptions& o) { o.curves = {"re"}; }, "\"re\" is missing"));
  EXPECT_TRUE(refused(
      [](Dataset& d, TrainOptions& o) {
        d.targets[0].values[1] = 0;
        o.transform.kind = TargetTransform::Kind::kLog;
      },
      "sample \"2\", target \"fat\": the log transform needs a positive value"));
}

TEST(Predict, ABadSampleFailsAloneAndWiderLevelsGiveWiderIntervals) {
  const Model model = MustTrain(Meat(20, 1), Quick("curve"));
  std::vector<Sample> samples = Meat(4, 2).samples;
  samples[1].curves[0].values.pop_back();
  for (double& value : samples[2].curves[0].values) value = 1e200;
  ASSERT_OK_AND_ASSIGN(const auto answers, model.Predict(samples));
  EXPECT_TRUE(Refused(answers[1], "100 values for 101 grid positions"));
  EXPECT_TRUE(Refused(answers[2], "overflows"));
  ASSERT_OK(answers[3]);
  const Estimate wide = MustPredict(model, {&samples[3], 1}, 0.999)[0].estimates[0];
  EXPECT_EQ(wide.mean, answers[3]->estimates[0].mean);
  EXPECT_GT(wide.upper, answers[3]->estimates[0].upper);
  EXPECT_LT(wide.latent_stddev, wide.stddev);
  EXPECT_TRUE(Refused(model.Predict(samples, 95), "between 0 and 1"));
}

TEST(Predict, IgnoresExcludedRangesAndResamplesOtherGrids) {
  const auto response = [](const Vector& z) { return z[0] + z[1]; };
  TrainOptions options = Quick("scores");
  options.ranges.exclude = {{0.4, 0.6}};
  const Model model = MustTrain(Cosines(30, 1, 0.01, response), options);
  const auto curve = [](double t) {
    return std::abs(t - 0.5) < 0.05 ? 99 : M_SQRT2 * std::cos(M_PI * t);
  };
  const Sample sample{"", {CurveOn(EvenGrid(173, 1, 0), curve)}};
  EXPECT_NEAR(MustPredict(model, {&sample, 1})[0].estimates[0].mean, 1, 0.02);
}

TEST(TargetTransform, MomentsMatchSampling) {
  const Eigen::ArrayXd draws = RandomMatrix(200'000, 1, 1).array();
  for (const char* name : {"none", "log", "logit"}) {
    const TargetTransform transform = *TargetTransform::Named(name, 2, 12);
    const Eigen::ArrayXd values =
        (1 + 0.6 * draws).unaryExpr([&](double z) { return transform.Inverse(z); });
    const auto [mean, stddev] = transform.InverseMoments(1, 0.6);
    EXPECT_NEAR(mean, values.mean(), 0.01 * stddev) << name;
    EXPECT_NEAR(stddev, std::sqrt((values - values.mean()).square().mean()), 0.01 * stddev) << name;
    EXPECT_NEAR(transform.Inverse(*transform.Forward(5)), 5, 1e-12);
    EXPECT_NEAR(transform.Slope(5), (*transform.Forward(5 + 1e-6) - *transform.Forward(5)) / 1e-6,
                1e-5);
  }
}

TEST(TargetTransform, AnswersAreInTheTargetsUnitsAndBounds) {
  TrainOptions options = Quick("scores", "snv");
  options.transform.kind = TargetTransform::Kind::kLogit;
  const Model model = MustTrain(Meat(60, 1), options);
  const Dataset test = Meat(100, 2);
  EXPECT_LT(ScoreOn(model, test).rmse, 2);
  for (const Prediction& prediction : MustPredict(model, test.samples, 0.9999)) {
    EXPECT_GT(prediction.estimates[0].lower, 0);
  }
}

TEST(Model, ChargesForImputationsOnlyWhenPointsThatItReadsAreMissing) {
  TrainOptions options = Quick("scores");
  options.ranges.keep = {{850, 870}};
  const Model model = MustTrain(Meat(20, 1), options);
  const auto measured_up_to = [](double last, Index points) {
    const Vector grid = Vector::LinSpaced(points, 850, last);
    return Sample{.curves = {{.grid = Grid(ToStdVector(grid)), .values = ToStdVector(grid)}}};
  };
  EXPECT_FALSE(model.Imputes(measured_up_to(870, 11)));
  EXPECT_FALSE(model.Imputes(measured_up_to(870, 500)));
  EXPECT_TRUE(model.Imputes(measured_up_to(868, 10)));
  EXPECT_TRUE(model.Imputes(measured_up_to(860, 500)));
  EXPECT_GT(model.ImputationCost(10), 10 * model.PredictionCost());
}

TEST(Train, LeavesOutRowsWithoutACurveAndSaysSo) {
  Dataset data = Cosines(30, 1, 0.1, [](const Vector& z) { return z[0]; });
  data.samples[4].curves[0] = {};
  ASSERT_OK_AND_ASSIGN(const Trained trained, Train(data, Quick("scores")));
  EXPECT_EQ(trained.model.info().targets[0].samples, 29);
  EXPECT_THAT(trained.notes, testing::Contains(testing::HasSubstr("the first with id 5")));
}

}  // namespace
}  // namespace curvegp
