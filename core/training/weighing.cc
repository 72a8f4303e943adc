#include "curvegp/core/training/weighing.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/models/targets/latent_moments.h"
#include "fmt/format.h"

namespace curvegp {
namespace {

constexpr double kTemperaturePerRow = 0.1;
constexpr double kErrorPower = 5;
// Relative to the heaviest.
constexpr double kLightestWeight = 0.05;

double Independence(const Task& task) { return task.group_effect ? 0 : GroupsPerRow(task); }

double LogWeight(const Task& task, const Candidate& candidate) {
  const double rows = static_cast<double>(task.targets.size());
  const double error = HeldOutError(task, candidate.held_out);
  return -std::lerp(kErrorPower * std::log(error),
                    candidate.negative_log_likelihood / (kTemperaturePerRow * rows),
                    Independence(task));
}

// A member's time and size grow with the square of the rows.
Index MostMembers(Index rows) { return std::clamp<Index>(8'000'000 / (rows * rows), 2, 8); }

// A severely optimistic candidate's likelihood says nothing. Once refitted, it gets that of the
// first other, as if their noise differed as their errors do.
void BorrowLikelihoods(const Task& task, std::vector<Candidate>& candidates) {
  const auto other = std::ranges::find_if_not(candidates, &Candidate::severe);
  if (other == candidates.end()) return;
  const auto log_error = [&](const Candidate& candidate) {
    return std::log(std::max((task.targets - candidate.held_out.mean).norm(), 1e-12));
  };
  for (Candidate& candidate : candidates) {
    if (!candidate.severe() || !candidate.refitted) continue;
    candidate.negative_log_likelihood =
        other->negative_log_likelihood +
        static_cast<double>(task.targets.size()) * (log_error(candidate) - log_error(*other));
  }
}

}  // namespace

void Weigh(const Task& task, std::vector<Candidate>& candidates) {
  BorrowLikelihoods(task, candidates);
  for (Candidate& candidate : candidates) candidate.weight = LogWeight(task, candidate);
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::weight);

  const double best = candidates.front().weight;
  double total = 0;
  for (Index rank = 0; Candidate & candidate : candidates) {
    const double weight = std::exp(candidate.weight - best);
    const bool kept = rank++ < MostMembers(task.targets.size()) && weight >= kLightestWeight;
    total += candidate.weight = kept ? weight : 0;
  }
  for (Candidate& candidate : candidates) candidate.weight /= total;
}

double HeldOutError(const Task& task, const Marginals& held_out) {
  const double error =
      (task.inflation.array() > 1).select(0, (task.targets - held_out.mean).cwiseAbs()).mean();
  return std::max(error, 1e-12);
}

std::string DescribeWeighing(const Task& task) {
  if (std::ssize(task.groups) == task.targets.size()) {
    return "Candidates are weighed by marginal likelihood, and intervals calibrated on held-out "
           "rows.";
  }
  return fmt::format(
      "Candidates are weighed {:.0f}% by marginal likelihood and the rest by held-out error, and "
      "intervals calibrated on {} groups, each held out whole.",
      100 * Independence(task), task.groups.size());
}

Marginals AverageHeldOut(const std::vector<Candidate>& candidates) {
  std::vector<Marginals> parts;
  std::vector<double> weights;
  for (const Candidate& candidate : candidates) {
    parts.push_back(candidate.held_out);
    weights.push_back(candidate.weight);
  }
  return Mix(parts, weights);
}

}  // namespace curvegp
