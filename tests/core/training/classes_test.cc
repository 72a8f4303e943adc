#include "curvegp/core/analysis/evaluate.h"
#include "curvegp/core/models/families/family.h"
#include "curvegp/core/store/model_file.h"
#include "tests/core/models/partial_curves.h"

namespace curvegp {
namespace {

// The first target, cut into classes at ascending `edges`.
Dataset Graded(Dataset data, const std::vector<double>& edges) {
  Target& target = data.targets[0];
  for (std::optional<double>& value : target.values) {
    value = std::ranges::lower_bound(edges, *value) - edges.begin();
  }
  for (size_t c = 0; c <= edges.size(); ++c) target.classes.push_back(fmt::format("grade {}", c));
  return data;
}

// With this noise, the best possible error rate is atan(noise) / pi.
Dataset Signs(Index samples, unsigned seed, double noise) {
  return Graded(Cosines(samples, seed, noise, [](const Vector& z) { return z[0]; }), {0});
}

ClassMetrics Judge(const Model& model, const Dataset& test) {
  const double share = 1 / static_cast<double>(test.samples.size());
  ClassMetrics metrics;
  for (size_t i = 0; const Prediction& prediction : MustPredict(model, test.samples)) {
    const auto& [label, probabilities] = prediction.classifications.at(0);
    EXPECT_NEAR(AsVector(probabilities).sum(), 1, 1e-12);
    metrics.error_rate += static_cast<double>(label) == test.targets[0].values[i++] ? 0 : share;
    metrics.confidence += share * probabilities[label];
  }
  return metrics;
}

TEST(Classes, EveryFamilyGradesSpectraWithHonestProbabilities) {
  for (const Family* family : Families()) {
    const bool length = family->name == "length";
    const auto graded = [&](Index samples, unsigned seed) {
      return length ? Graded(Wiggles(samples, seed), {1.5, 2.1})
                    : Graded(Meat(samples, seed), {12, 25});
    };
    const Model model =
        MustTrain(graded(80, 1), Quick(std::string(family->name), length ? "raw" : "snv"));
    const ClassMetrics metrics = Judge(model, graded(400, 2));
    // Naming the commonest class errs on half or more. GP-IND fits its link to a step.
    EXPECT_LT(metrics.error_rate, family->name == "ind" ? 0.2 : 0.15) << family->name;
    EXPECT_NEAR(metrics.confidence, 1 - metrics.error_rate, 0.1) << family->name;
    EXPECT_OK(model.Explain());
  }
}

TEST(Classes, ComeCloseToTheBestPossibleErrorWithEitherSolver) {
  for (const SolverKind solver : {SolverKind::kExact, SolverKind::kLowRank}) {
    TrainOptions options = Quick("scores");
    options.solver = solver;
    const ClassMetrics metrics = Judge(MustTrain(Signs(650, 1, 0.5), options), Signs(3000, 2, 0.5));
    EXPECT_NEAR(metrics.error_rate, std::atan(0.5) / M_PI, 0.02);
    EXPECT_NEAR(metrics.confidence, 1 - metrics.error_rate, 0.03);
  }
}

TEST(Classes, TheDefaultLearnsARingAndClaimsNothingOfNoise) {
  const auto ring = [](Index samples, unsigned seed) {
    return Graded(Cosines(samples, seed, 0, [](const Vector& z) { return z.head(2).norm(); }),
                  {0.85});
  };
  EXPECT_LT(Judge(MustTrain(ring(100, 1), Quick("auto")), ring(500, 2)).error_rate, 0.12);
  EXPECT_LT(Judge(MustTrain(Signs(100, 1, 1e6), Quick("auto")), Signs(500, 2, 1e6)).confidence,
            0.6);
}

TEST(Classes, ManyThatAllOverlapComeCloseToTheBestPossibleError) {
  const Matrix centers = 0.5 * RandomMatrix(20, 6, 1);
  double best = 0;
  const auto clouds = [&](Index samples, unsigned seed) {
    const Matrix noise = RandomMatrix(20, samples, seed);
    Dataset data{{}, {{"cloud", {}, {"a", "b", "c", "d", "e", "f"}}}};
    best = 0;
    for (Index i = 0; i < samples; ++i) {
      const Vector point = centers.col(i % 6) + noise.col(i);
      data.samples.push_back({"", {{"", EvenGrid(20, 0, 1), ToStdVector(point)}}});
      data.targets[0].values.emplace_back(i % 6);
      Index nearest = 0;
      (centers.colwise() - point).colwise().squaredNorm().minCoeff(&nearest);
      best += nearest == i % 6 ? 0 : 1 / static_cast<double>(samples);
    }
    return data;
  };
  const Model model = MustTrain(clouds(300, 2), Quick("scores"));
  const ClassMetrics metrics = Judge(model, clouds(2000, 3));
  EXPECT_LT(metrics.error_rate, best + 0.06);
  EXPECT_NEAR(metrics.confidence, 1 - metrics.error_rate, 0.05);
}

TEST(Classes, RepeatedScansDoNotPassForEvidence) {
  const Dataset specimens = Signs(30, 3, 1e6);
  Dataset data{{}, {{"y", {}, specimens.targets[0].classes}}};
  for (size_t scan = 0; scan < 120; ++scan) {
    data.samples.push_back(specimens.samples[scan / 4]);
    data.samples.back().curves[0].values[scan % 4] += 1e-3;
    data.targets[0].values.push_back(specimens.targets[0].values[scan / 4]);
    data.groups.push_back(std::to_string(scan / 4));
  }
  const Model model = MustTrain(data, Quick("scores"));
  EXPECT_GT(model.info().targets[0].held_out_error_rate, 0.25);
  EXPECT_LT(Judge(model, Signs(300, 4, 1e6)).confidence, 0.7);
}

TEST(Classes, TightClassesAreNotTakenForRepeats) {
  const Dataset kinds = Signs(8, 5, 0);
  const Matrix noise = 0.01 * RandomMatrix(41, 64, 6);
  Dataset data{{}, {{"kind", {}, {"a", "b", "c", "d", "e", "f", "g", "h"}}}};
  for (Index i = 0; i < 64; ++i) {
    std::vector<double>& values = data.samples.emplace_back(kinds.samples[i / 8]).curves[0].values;
    Vector::Map(values.data(), 41) += noise.col(i);
    data.targets[0].values.emplace_back(i / 8);
  }
  ASSERT_OK_AND_ASSIGN(const Evaluation evaluation, CrossValidate(data, Quick("scores"), 2));
  EXPECT_EQ(evaluation.classifiers.at(0).model.error_rate, 0);
  EXPECT_GT(evaluation.classifiers[0].model.confidence, 0.85);
}

TEST(Classes, RareOnesAreNamedAndDoNotSpoilTheRest) {
  Dataset data = Signs(80, 1, 0.1);
  Target& target = data.targets[0];
  target.classes.insert(target.classes.end(), {"unused", "odd", "odder"});
  target.values[0] = 3;
  target.values[1] = 4;
  ASSERT_OK_AND_ASSIGN(const Trained trained, Train(data, Quick("scores")));
  EXPECT_THAT(trained.notes, testing::Contains(testing::HasSubstr("\"odd\" (1), \"odder\" (1)")));
  EXPECT_THAT(trained.model.info().targets[0].classes,
              testing::ElementsAre("grade 0", "grade 1", "odd", "odder"));
  EXPECT_LT(Judge(trained.model, Signs(300, 2, 0.1)).error_rate, 0.1);
  EXPECT_LT(trained.model.info().targets[0].held_out_error_rate, 0.12);
}

TEST(Classes, AreValidatedWhenTheFileCyclesThroughThem) {
  const Matrix centers = 2 * RandomMatrix(20, 3, 1);
  const Matrix noise = RandomMatrix(20, 60, 2);
  Dataset data{{}, {{"kind", {}, {"a", "b", "c"}}}};
  for (Index i = 0; i < 60; ++i) {
    const Vector curve = centers.col(i % 3) + noise.col(i);
    data.samples.push_back({"", {{"", EvenGrid(20, 0, 1), ToStdVector(curve)}}});
    data.targets[0].values.emplace_back(i % 3);
  }
  const TargetInfo info = MustTrain(data, Quick("scores")).info().targets[0];
  EXPECT_EQ(info.held_out_error_rate, 0);
  EXPECT_GT(info.held_out_confidence, 0.9);
}

TEST(Classes, PartialCurvesAreLessSure) {
  const Model model = MustTrain(Graded(Meat(80, 1), {18}), Quick("scores", "snv"));
  const Dataset test = Graded(Meat(150, 2), {18});
  const ClassMetrics partial = Judge(model, Thinned(test, 3));
  EXPECT_LT(partial.confidence, Judge(model, test).confidence - 0.03);
  EXPECT_NEAR(partial.confidence, 1 - partial.error_rate, 0.1);
}

TEST(Classes, AnswerTheSameOnceSavedAndInAnyBatch) {
  const Dataset data = Graded(Meat(40, 1), {12, 25});
  const Model model = MustTrain(data, Quick("scores"));
  const ScratchFolder folder;
  ASSERT_OK(SaveModel(model, folder.path() / "grade.cgp"));
  ASSERT_OK_AND_ASSIGN(const StoredModel loaded, LoadModel(folder.path() / "grade.cgp"));
  EXPECT_EQ(MustPredict(loaded.model, {&data.samples[7], 1})[0].classifications[0].probabilities,
            MustPredict(model, data.samples)[7].classifications[0].probabilities);
}

TEST(Classes, RefuseWhatCannotBeLearned) {
  const auto train = [](const auto& spoil) {
    Dataset data = Signs(20, 1, 0);
    spoil(data);
    return Train(data, Quick("scores"));
  };
  EXPECT_TRUE(Refused(train([](Dataset& d) { d.targets[0].values[3] = 2; }), "not the index"));
  EXPECT_TRUE(Refused(train([](Dataset& d) { d.targets[0].classes = {"a", "a"}; }), "twice"));
  EXPECT_TRUE(Refused(train([](Dataset& d) {
                        d.targets.push_back({"n", d.targets[0].values});
                      }),
                      "only classes"));
  const auto name_each = [](Dataset& d) {
    for (int i = 0; i < 20; ++i) {
      d.targets[0].classes.push_back(std::to_string(i));
      d.targets[0].values[i] = i;
    }
  };
  EXPECT_TRUE(Refused(train(name_each), "20 different labels in 20 rows"));
}

}  // namespace
}  // namespace curvegp
