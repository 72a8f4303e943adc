// Training on more samples than exact inference takes.
#include "curvegp/core/models/model_parts.h"
#include "curvegp/core/store/model_file.h"
#include "tests/core/models/datasets.h"

namespace curvegp {
namespace {

double Bent(const Vector& z) { return std::sin(2 * z[0]) + z[1] * z[2]; }

Index BasisSize(const Model& model) {
  Index size = 0;
  model.parts().targets[0].ForEachMember([&](const Member& member, size_t) {
    size = std::max(size, member.posterior.weights().size());
  });
  return size;
}

TEST(Scale, ManySamplesGiveASmallModelThatReachesTheNoise) {
  constexpr double kNoise = 0.1;
  Dataset data = Cosines(5000, 1, kNoise, Bent);
  *data.targets[0].values[1234] += 5;
  const Trained trained = Train(data, Quick("scores")).value();

  const Score score = ScoreOn(trained.model, Cosines(2000, 2, kNoise, Bent));
  EXPECT_LT(score.rmse, 1.1 * kNoise);
  EXPECT_NEAR(score.coverage, 0.955, 0.02);
  EXPECT_LE(BasisSize(trained.model), kMostRowsForExact / 2);
  EXPECT_THAT(trained.notes, testing::Contains(testing::HasSubstr("1235")));
}

TEST(Scale, RepeatedScansAreStillFoundAmongThousands) {
  Dataset data = Meat(1100, 1);
  for (size_t i = 0; i < 1100; ++i) {
    data.samples.push_back(data.samples[i]);
    data.samples.back().curves[0].values[i % 100] += 1e-6;
    data.targets[0].values.emplace_back(*data.targets[0].values[i] + 1e-3);
  }
  const Trained trained = Train(data, Quick("length")).value();
  EXPECT_THAT(trained.notes, testing::Contains(testing::ContainsRegex("as 110[0-9] groups")));
}

TEST(Spikes, SpoilNoFitAndGetFlaggedAnswersThatDoNotGrowWithThem) {
  const auto spiked = [](Dataset data, double height) {
    for (size_t i = 0; i < data.samples.size(); i += 25) {
      data.samples[i].curves[0].values[i % 41] += height;
    }
    return data;
  };
  const auto line = [](const Vector& z) { return z[0] + z[1]; };
  const Model model = MustTrain(spiked(Cosines(150, 1, 0.1, line), 500), {.model = "scores"});
  const Dataset test = Cosines(300, 2, 0.1, line);
  EXPECT_LT(ScoreOn(model, test).rmse, 0.12);
  EXPECT_EQ(ScoreOn(model, spiked(test, 500)).rmse, ScoreOn(model, spiked(test, 50'000)).rmse);
  EXPECT_TRUE(MustPredict(model, spiked(test, 50'000).samples)[175].novelty.outlier);
}

TEST(Spikes, AreKeptWhenTheyCarryTheTarget) {
  const auto dosed = [](Dataset data) {
    for (size_t i = 0; i < data.samples.size(); i += 15) {
      const double dose = 50 + static_cast<double>(i % 100);
      data.samples[i].curves[0].values[20] += dose;
      *data.targets[0].values[i] += dose / 20;
    }
    return data;
  };
  const auto line = [](const Vector& z) { return z[0] + z[1]; };
  const Model model = MustTrain(dosed(Cosines(150, 1, 0.1, line)), {.model = "scores"});
  EXPECT_LT(ScoreOn(model, dosed(Cosines(300, 2, 0.1, line))).rmse, 0.2);
}

TEST(Spikes, AreClippedOnceInAnIndexClassifierThatCanBeSaved) {
  Dataset data = Meat(150, 1);
  data.samples[7].curves[0].values[30] += 1000;
  data.targets[0].classes = {"lean", "fatty"};
  for (std::optional<double>& value : data.targets[0].values) value = *value > 20;
  const Model model = MustTrain(data, {.model = "ind"});
  EXPECT_THAT(model.info().targets[0].candidates[0].preprocessing,
              testing::MatchesRegex("clip(\\+[^c]+|\\+scale)?"));
  EXPECT_OK(DecodeModel(*EncodeModel(model)));
}

}  // namespace
}  // namespace curvegp
