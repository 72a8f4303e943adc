#include "curvegp/core/models/training/selection.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "curvegp/core/models/target_model.h"
#include "curvegp/core/status.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

constexpr double kTemperaturePerRow = 0.05;
constexpr double kLightestWeight = 0.05;

absl::StatusOr<std::vector<Candidate>> FitAll(const Task& task, const std::vector<Recipe>& recipes,
                                              const std::function<void(double)>& progress) {
  std::vector<absl::StatusOr<Candidate>> fits(recipes.size());
  std::mutex mutex;
  double done = 0;
  tbb::parallel_for(size_t{0}, recipes.size(), [&](size_t i) {
    fits[i] = FitCandidate(task, recipes[i]);
    const std::lock_guard lock(mutex);
    progress(++done / static_cast<double>(recipes.size()));
  });
  std::vector<Candidate> candidates;
  for (absl::StatusOr<Candidate>& fit : fits) {
    if (fit.ok()) candidates.push_back(*std::move(fit));
  }
  if (candidates.empty()) return fits.front().status();
  return candidates;
}

}  // namespace

Marginals Selection::HeldOut() const {
  std::vector<Marginals> parts;
  for (const Candidate& candidate : candidates) parts.push_back(candidate.held_out);
  return Mix(parts, weights);
}

absl::StatusOr<Selection> Select(Task& task, const Plan& plan,
                                 const std::function<void(double)>& progress) {
  std::vector<Recipe> recipes;
  for (const Family* family : plan.families) {
    for (Preprocessing steps : plan.preprocessings) {
      recipes.push_back({family, steps});
      if (!family->depends_on_centering || Centers(steps)) continue;
      steps.push_back({PreprocessingStep::Kind::kCenter});
      recipes.push_back({family, steps});
    }
  }
  Selection selection;
  CURVEGP_ASSIGN_OR_RETURN(selection.candidates, FitAll(task, recipes, progress));
  std::ranges::stable_sort(selection.candidates, {}, &Candidate::negative_log_likelihood);

  const double best = selection.candidates.front().negative_log_likelihood;
  const double temperature = kTemperaturePerRow * static_cast<double>(task.targets.size());
  double total = 0;
  for (Candidate& candidate : selection.candidates) {
    const double weight = std::exp((best - candidate.negative_log_likelihood) / temperature);
    total += selection.weights.emplace_back(weight < kLightestWeight ? 0 : weight);
  }
  for (double& weight : selection.weights) weight /= total;
  selection.method = "Candidates are weighted by their tempered marginal likelihood.";
  return selection;
}

}  // namespace curvegp
