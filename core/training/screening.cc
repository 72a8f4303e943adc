#include "curvegp/core/training/screening.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "curvegp/core/status.h"
#include "curvegp/core/training/student_t.h"

namespace curvegp {
namespace {

using Candidates = std::vector<Candidate>;

// A change to the recipes is kept if it leaves the error under this many times what it was. A
// clipped spike still costs a little, which is cheap beside the unbounded error of a new one.
constexpr double kClippingRatio = 1.25;
constexpr double kGroupEffectRatio = 0.95;
// With more groups per row than this, too few rows share a group to estimate its effect.
constexpr double kGroupEffectShare = 0.9;
constexpr int kFinalistsPerFamily = 3;

struct Screening {
  const Task& search;
  const Task& sample;

  absl::StatusOr<Candidate> Fit(const Recipe& recipe, const TrainContext& context) const {
    CURVEGP_ASSIGN_OR_RETURN(const FittedRecipe fitted,
                             MaximizeEvidence(search, recipe, {}, context));
    CURVEGP_ASSIGN_OR_RETURN(const auto solver, fitted.MakeSolver(sample, {}, context));
    CURVEGP_ASSIGN_OR_RETURN(
        const Conditioned fit,
        solver->Condition({sample.targets, recipe.NoiseOf(sample), fitted.prior.noise},
                          sample.groups));
    return Candidate{recipe, fitted.prior.point, fitted.Describe(), fit.negative_log_likelihood,
                     RobustError(sample.targets, fit.held_out)};
  }

  // Among one family's preprocessings, the marginal likelihood judges independent rows best. With
  // repeated scans it mostly rewards telling one specimen's scans apart, so the error on left-out
  // groups takes over in proportion. That error is the noisier measure, and counts for half.
  double Score(const Candidate& candidate) const {
    return std::lerp(std::log(candidate.leave_out_error) / 2,
                     candidate.negative_log_likelihood / static_cast<double>(sample.size()),
                     candidate.recipe.group_effect ? 0 : sample.GroupsPerRow());
  }

  // Adds those of `recipes` that can be fitted to `ranked`, which stays in order of Score.
  absl::StatusOr<Candidates> Rank(const std::vector<Recipe>& recipes, Candidates ranked,
                                  const TrainContext& context) const {
    CURVEGP_ASSIGN_OR_RETURN(auto fits, context.TryEach(recipes.size(), [&](size_t i) {
      return Fit(recipes[i], context);
    }));
    for (absl::StatusOr<Candidate>& fit : fits) {
      if (fit.ok()) ranked.push_back(*std::move(fit));
    }
    if (ranked.empty()) return fits.front().status();
    std::ranges::stable_sort(ranked, {}, [&](const Candidate& c) { return Score(c); });
    return ranked;
  }

  // Screens the best `count` recipes of `ranked` again after a `change` to each. They replace
  // `ranked` if their least leave-out error is below `ratio` times its own.
  void TryChange(void (*change)(Recipe&), size_t count, double ratio, Candidates& ranked,
                 const TrainContext& context) const {
    const auto least_error = [](const Candidates& candidates) {
      return std::ranges::min_element(candidates, {}, &Candidate::leave_out_error)->leave_out_error;
    };
    std::vector<Recipe> recipes;
    for (size_t rank = 0; rank < std::min(count, ranked.size()); ++rank) {
      change(recipes.emplace_back(ranked[rank].recipe));
    }
    absl::StatusOr<Candidates> changed = Rank(recipes, {}, context);
    if (changed.ok() && least_error(*changed) < ratio * least_error(ranked)) {
      ranked = *std::move(changed);
    }
  }
};

void AddClip(Recipe& recipe) {
  recipe.preprocessing.insert(recipe.preprocessing.begin(), {PreprocessingStep::Kind::kClip});
}

void AddGroupEffect(Recipe& recipe) { recipe.group_effect = true; }

std::vector<Recipe> SecondRound(const Candidates& first_round, const SearchSpace& space,
                                const SearchBudget& budget) {
  std::vector<Recipe> recipes;
  for (const SearchSpace::FollowUp& next : space.second_round) {
    if (next.additive && !budget.additive_families) continue;
    for (size_t rank = 0; rank < std::min(next.preprocessings, first_round.size()); ++rank) {
      Recipe recipe = first_round[rank].recipe;
      recipe.family = next.family;
      if (next.centered && Centers(recipe.preprocessing)) continue;
      if (next.centered) recipe.preprocessing.push_back({PreprocessingStep::Kind::kCenter});
      recipes.push_back(std::move(recipe));
    }
  }
  return recipes;
}

// By leave-out error. Screening flatters some families more than others, and one family's errors
// are much alike, so after its first few a family waits until the others have had their turn.
Candidates InOrderOfPromise(Candidates candidates) {
  std::ranges::stable_sort(candidates, {}, &Candidate::leave_out_error);
  std::map<const Family*, int> seen;
  Candidates first;
  Candidates waiting;
  for (Candidate& candidate : candidates) {
    const bool has_turn = seen[candidate.recipe.family]++ < kFinalistsPerFamily;
    (has_turn ? first : waiting).push_back(std::move(candidate));
  }
  std::ranges::move(waiting, std::back_inserter(first));
  return first;
}

}  // namespace

absl::StatusOr<Candidates> Screen(const Task& search, const Task& sample, const SearchSpace& space,
                                  const SearchBudget& budget, const TrainContext& context) {
  const Screening screening{search, sample};
  CURVEGP_ASSIGN_OR_RETURN(Candidates ranked,
                           screening.Rank(space.first_round, {}, context.Step(0, 0.3)));
  // Spikes that training has seen become components of their own and look harmless, while new ones
  // get wild answers. So they are clipped, unless they clearly tell of the target.
  if (space.try_clipping && budget.clipping && HasSpikes(sample.layout, sample.inputs)) {
    screening.TryChange(AddClip, ranked.size(), kClippingRatio, ranked, context.Step(0.3, 0.4));
  }
  // An effect per group stops repeated scans from passing for independent evidence, but it can also
  // swallow the signal. The likelihood nearly always prefers it, so left-out groups decide.
  if (space.try_group_effect && search.GroupsPerRow() <= kGroupEffectShare) {
    screening.TryChange(AddGroupEffect, kPreprocessingsKept, kGroupEffectRatio, ranked,
                        context.Step(0.4, 0.5));
  }
  const std::vector<Recipe> second_round = SecondRound(ranked, space, budget);
  CURVEGP_ASSIGN_OR_RETURN(ranked,
                           screening.Rank(second_round, std::move(ranked), context.Step(0.5, 1)));
  return InOrderOfPromise(std::move(ranked));
}

}  // namespace curvegp
