// The pipeline by itself, with families and likelihoods that only these tests know.
#include "curvegp/core/training/pipeline.h"

#include <atomic>

#include "curvegp/core/training/gaussian_likelihood.h"
#include "curvegp/core/training/probit_likelihood.h"
#include "tests/core/models/datasets.h"

namespace curvegp {
namespace {

double Line(const Vector& z) { return z[0] + 0.5 * z[1]; }

Recipe RecipeOf(const Family* family, std::string_view preprocessing = "raw") {
  return {family, ParsePreprocessing(preprocessing).value()};
}

absl::StatusOr<std::vector<Finalist>> Fit(const Dataset& data, const Likelihood& likelihood,
                                          const SearchSpace& space) {
  std::vector<std::string> notes;
  CURVEGP_ASSIGN_OR_RETURN(const TrainingSet set, Tabulate(data, {}, notes));
  CURVEGP_ASSIGN_OR_RETURN(const Task task,
                           Task::Of(set, set.targets[0].rows, set.targets[0].values));
  const SearchBudget budget(task.size(), SolverKind::kAutomatic);
  std::vector<Finalist> finalists;
  const auto fit = [&](const TrainContext& context) -> absl::Status {
    CURVEGP_ASSIGN_OR_RETURN(Ensemble ensemble,
                             FitEnsemble(task, likelihood, space, budget, context));
    finalists = std::move(ensemble.finalists);
    return absl::OkStatus();
  };
  CURVEGP_RETURN_IF_ERROR(TrainContext::Run({}, fit).status());
  return finalists;
}

Dataset InGroupsOf(size_t size, Dataset data) {
  for (size_t i = 0; i < data.samples.size(); ++i) data.groups.push_back(std::to_string(i / size));
  return data;
}

// Row weights let every target have a slight say in every fit, which would blur an exact check.
class UnweightedGaussian : public GaussianLikelihood {
  bool unbounded() const override { return false; }
};

TEST(CrossFitting, NoPredictionDependsOnTheTargetsOfItsOwnGroup) {
  // At the larger size, some groups are cross-fitted in low rank and others are never searched.
  for (const auto& [family, rows] : {std::pair("ind", 60), {"leading", 60}, {"scores", 1200}}) {
    const SearchSpace space{{RecipeOf(*FindFamily(family))}};
    const Dataset data = InGroupsOf(3, Cosines(rows, 1, 0.2, Line));
    const OutOfFold before = Fit(data, UnweightedGaussian(), space)->front().out_of_fold;
    for (const Index first : {0, 3, 6}) {
      Dataset changed = data;
      for (Index i = first; i < first + 3; ++i) *changed.targets[0].values[i] += 1;
      const OutOfFold after = Fit(changed, UnweightedGaussian(), space)->front().out_of_fold;
      EXPECT_TRUE(after.mean.segment(first, 3).isApprox(before.mean.segment(first, 3), 1e-6));
      EXPECT_NEAR(after.variance[first], before.variance[first], 1e-6);
      EXPECT_FALSE(after.mean.isApprox(before.mean, 1e-6)) << family;
    }
  }
}

// Screening and cross-fitting begin at the usual start, and only the last search goes on from a
// point. So this family wins every comparison and then fails.
absl::StatusOr<Prior> FailAtTheEnd(const SearchProblem& problem) {
  if (problem.start.size() > 0) return InvalidArgument("it failed at the end");
  return (*FindFamily("scores"))->fit(problem);
}

TEST(Finalists, OneThatFailsIsDroppedAtEverySize) {
  const Family failing{.name = "failing", .summary = "", .kernel = "se", .fit = FailAtTheEnd};
  for (const Index rows : {50, 1600, 21'000}) {
    const Dataset data = Cosines(rows, 1, 0.1, Line);
    ASSERT_OK_AND_ASSIGN(
        const std::vector<Finalist> finalists,
        Fit(data, GaussianLikelihood(), {{RecipeOf(*FindFamily("length"))}, {{&failing, 1}}}));
    ASSERT_EQ(finalists.size(), 1);
    EXPECT_EQ(finalists[0].member->family, "length");
    EXPECT_EQ(finalists[0].weight, 1);
  }
  EXPECT_TRUE(Refused(Fit(Cosines(50, 1, 0.1, Line), GaussianLikelihood(), {{RecipeOf(&failing)}}),
                      "it failed at the end"));
}

std::atomic<int> fits_with_effect;
std::atomic<int> fits_without_effect;

absl::StatusOr<Prior> CountEffects(const SearchProblem& problem) {
  ++(problem.noise.groups.empty() ? fits_without_effect : fits_with_effect);
  return (*FindFamily("scores"))->fit(problem);
}

TEST(Finalists, AClassifierKeepsItsGroupEffectInEveryRefit) {
  const Family counting{.name = "counting", .summary = "", .kernel = "se", .fit = CountEffects};
  Dataset data = InGroupsOf(4, Cosines(80, 1, 0.3, Line));
  for (std::optional<double>& value : data.targets[0].values) value = std::copysign(1, *value);
  ASSERT_OK(Fit(data, ProbitLikelihood(), {{{&counting, {}, true}}}));
  // One screening, three folds and the member itself.
  EXPECT_GE(fits_with_effect, 5);
  EXPECT_EQ(fits_without_effect, 0);
}

TEST(SearchSpace, NarrowsToTheBestPreprocessingsWhateverStepsScreeningAdded) {
  const Family* scores = *FindFamily("scores");
  const SearchSpace space{{RecipeOf(scores), RecipeOf(scores, "snv"), RecipeOf(scores, "d2")}};
  const SearchSpace narrowed =
      space.NarrowedTo({RecipeOf(*FindFamily("bands"), "clip+d2"), RecipeOf(scores, "clip+d2"),
                        RecipeOf(scores, "clip+snv")});
  EXPECT_EQ(narrowed.first_round,
            (std::vector{RecipeOf(scores, "clip+d2"), RecipeOf(scores, "clip+snv")}));
  EXPECT_FALSE(narrowed.try_clipping);
}

}  // namespace
}  // namespace curvegp
