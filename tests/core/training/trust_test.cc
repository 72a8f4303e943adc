// The default model's intervals and suspects.
#include "tests/core/models/datasets.h"

namespace curvegp {
namespace {

using testing::Contains;
using testing::HasSubstr;

// Each sample becomes `scans` rows that differ by a little noise, and by `drift` in the reference.
Dataset Rescanned(const Dataset& data, int scans, double drift) {
  Dataset rescanned{{}, {{"fat", {}}}};
  for (int scan = 0; scan < scans; ++scan) {
    for (size_t i = 0; i < data.samples.size(); ++i) {
      std::vector<double>& values =
          rescanned.samples.emplace_back(data.samples[i]).curves[0].values;
      const Vector noise = RandomMatrix(std::ssize(values) + 1, 1, rescanned.samples.size());
      for (Index k = 0; k < std::ssize(values); ++k) values[k] += 1e-5 * noise[k];
      rescanned.targets[0].values.emplace_back(*data.targets[0].values[i] +
                                               drift * noise[noise.size() - 1]);
    }
  }
  return rescanned;
}

TEST(DefaultModel, IntervalsHoldOnNewSamplesAndFewAreFlagged) {
  const Score spectra = ScoreOn(MustTrain(Meat(100, 3)), Meat(1000, 4));
  EXPECT_NEAR(spectra.coverage, 0.95, 0.04);
  EXPECT_LT(spectra.flagged, 0.05);
  const Score cells = ScoreOn(MustTrain(Cells(180, 3)), Cells(900, 4));
  EXPECT_GT(cells.coverage, 0.88);
  EXPECT_LT(cells.flagged, 0.07);
}

TEST(DefaultModel, IntervalsHoldWhenRepeatedScansComeWithoutLabels) {
  for (const double drift : {0.0, 0.01}) {
    ASSERT_OK_AND_ASSIGN(const Trained trained, Train(Rescanned(Meat(40, 1), 3, drift)));
    EXPECT_THAT(trained.notes, Contains(HasSubstr("look like repeats")));
    const Score score = ScoreOn(trained.model, Meat(500, 2));
    EXPECT_GT(score.coverage, 0.88);
    EXPECT_LT(score.rmse, 1.3 * ScoreOn(MustTrain(Meat(40, 1)), Meat(500, 2)).rmse);
  }
}

TEST(DefaultModel, LongSeriesWithoutLabelsAreHeldOutWhole) {
  // Six specimens, each drifting in 40 small steps and each with an offset that its curves hide.
  const Dataset ends = Cosines(12, 1, 0.5, [](const Vector& z) { return z[0]; });
  Dataset data{{}, {{"y", {}}}};
  for (size_t specimen = 0; specimen < 6; ++specimen) {
    const auto from = AsVector(ends.samples[specimen].curves[0].values);
    const auto along = AsVector(ends.samples[specimen + 6].curves[0].values);
    for (int step = 0; step < 40; ++step) {
      data.samples.push_back(
          {"", {{"", EvenGrid(41, 0, 1), ToStdVector(from + 0.005 * step * along)}}});
      data.targets[0].values.emplace_back(*ends.targets[0].values[specimen] + 0.001 * step);
    }
  }
  ASSERT_OK_AND_ASSIGN(const Trained trained, Train(data, Quick("scores")));
  EXPECT_THAT(trained.notes, Contains(HasSubstr("as 6 groups")));
  for (int row = 0; row < 240; ++row) data.groups.push_back(std::to_string(row / 40));
  EXPECT_EQ(trained.model.info().targets[0].held_out_rmse,
            MustTrain(data, Quick("scores")).info().targets[0].held_out_rmse);
}

TEST(DefaultModel, NamesAndSurvivesWrongReferenceValues) {
  Dataset data = Meat(80, 1);
  const Dataset test = Meat(300, 2);
  const Score clean = ScoreOn(MustTrain(data), test);
  *data.targets[0].values[5] *= 10;
  *data.targets[0].values[20] += 12;
  *data.targets[0].values[41] = -9999;
  ASSERT_OK_AND_ASSIGN(const Trained trained, Train(data));
  EXPECT_THAT(trained.notes, Contains(HasSubstr("id 6, 21, 42")));
  const Score spoiled = ScoreOn(trained.model, test);
  EXPECT_LT(spoiled.rmse, 1.15 * clean.rmse);
  EXPECT_NEAR(spoiled.coverage, clean.coverage, 0.03);
}

TEST(DefaultModel, KeepsAMinorityThatItsCurvesExplain) {
  const auto rare = [](const Vector& z) { return z[0] > 1.2 ? 10.0 : 0.0; };
  // Predicting 0 everywhere gives 3.4.
  EXPECT_LT(
      ScoreOn(MustTrain(Cosines(120, 3, 0.05, rare), Quick("leading")), Cosines(400, 4, 0, rare))
          .rmse,
      2);
}

TEST(DefaultModel, DoesNotMistakeNoiseForSignalWithAsManyPointsAsSamples) {
  const auto noise = [](unsigned seed, Index count) {
    Dataset data = Cosines(count, seed, 1, [](const Vector&) { return 0; });
    const Matrix curves = RandomMatrix(41, count, seed + 1);
    for (Index i = 0; i < count; ++i) data.samples[i].curves[0].values = ToStdVector(curves.col(i));
    return data;
  };
  for (const unsigned seed : {10, 20, 30}) {
    EXPECT_LT(ScoreOn(MustTrain(noise(seed, 40), Quick("leading")), noise(1, 400)).rmse, 1.25);
  }
}

TEST(DefaultModel, IrrelevantCovariatesDoNotFlatterTheStatedError) {
  const auto with_noise = [](Dataset data, unsigned seed) {
    const Matrix noise = RandomMatrix(100, std::ssize(data.samples), seed);
    for (Index i = 0; i < noise.size(); ++i) {
      data.samples[i / 100].covariates[fmt::format("v{}", i % 100)] = noise(i);
    }
    return data;
  };
  TrainOptions options;
  for (int i = 0; i < 100; ++i) options.covariates.push_back(fmt::format("v{}", i));
  // Sixty rows leave one model's coverage uncertain by several points, so five are averaged.
  double coverage = 0;
  double ratio = 0;
  for (unsigned seed = 1; seed <= 5; ++seed) {
    const Model model = MustTrain(with_noise(Meat(60, seed), seed), options);
    const Score score = ScoreOn(model, with_noise(Meat(300, 10 + seed), 10 + seed));
    coverage += score.coverage / 5;
    ratio += score.rmse / model.info().targets[0].held_out_rmse / 5;
  }
  EXPECT_GT(coverage, 0.9);
  EXPECT_LT(ratio, 1.2);
}

}  // namespace
}  // namespace curvegp
