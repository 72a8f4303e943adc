#include "curvegp/core/process/time_fit.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "curvegp/core/process/drift.h"
#include "curvegp/core/process/open_parameters.h"
#include "curvegp/core/process/sigma_points.h"
#include "curvegp/core/process/time_likelihood.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr size_t kMaxBlockSize = 256;
constexpr size_t kOptimizerStarts = 2;

// One factor of the composite likelihood: observations treated as independent of all the others.
struct LikelihoodBlock {
  ObservationTable table;
  Matrix drift;
};

absl::StatusOr<LikelihoodBlock> MakeBlock(const TimeModel& model,
                                          std::span<const Observation> rows) {
  CURVEGP_ASSIGN_OR_RETURN(ObservationTable table, Tabulate(model, rows, 0));
  CURVEGP_ASSIGN_OR_RETURN(const DriftBasis basis,
                           DriftBasis::Create(model.drift_degree, table.points));
  Matrix drift = basis.At(table.points);
  return LikelihoodBlock{std::move(table), std::move(drift)};
}

// The blocks are runs of neighbours, which inform the noise and the short scales, and one subsample
// of all the observations, which informs the long scales. There is a single block of all the
// observations if they are few, or if no smaller block can determine the drift.
absl::StatusOr<std::vector<LikelihoodBlock>> SplitIntoBlocks(
    const TimeModel& model, std::span<const Observation> observations) {
  CURVEGP_ASSIGN_OR_RETURN(LikelihoodBlock whole, MakeBlock(model, observations));
  std::vector<LikelihoodBlock> blocks;
  if (observations.size() > 2 * kMaxBlockSize) {
    std::vector<Observation> sorted(observations.begin(), observations.end());
    std::ranges::stable_sort(sorted, {}, &Observation::time);
    const size_t runs = (sorted.size() + kMaxBlockSize - 1) / kMaxBlockSize;
    std::vector<std::vector<Observation>> parts(runs + 1);
    for (size_t i = 0; i < sorted.size(); ++i) {
      parts[i * runs / sorted.size()].push_back(sorted[i]);
      if (i % runs == 0) parts.back().push_back(sorted[i]);
    }
    for (const std::vector<Observation>& part : parts) {
      absl::StatusOr<LikelihoodBlock> block = MakeBlock(model, part);
      if (block.ok()) blocks.push_back(*std::move(block));
    }
  }
  if (blocks.empty()) blocks.push_back(std::move(whole));
  return blocks;
}

// The chain rule from the likelihood's exact derivatives to coordinate `i`. The covariance is a
// smooth and well-conditioned function of it, so a central difference serves for every kernel.
absl::StatusOr<double> PartialDerivative(const OpenParameters& open, const Vector& point, Index i,
                                         const LikelihoodBlock& block,
                                         const TimeLikelihood& likelihood) {
  constexpr double kStep = 1e-4;
  double derivative = 0;
  for (const double step : {kStep, -kStep}) {
    const TimeModel moved = open.At(point + step * Vector::Unit(point.size(), i));
    double change = likelihood.noise_gradient * moved.noise_variance.value_or(0);
    if (i < open.kernel_size()) {
      CURVEGP_ASSIGN_OR_RETURN(const Matrix gram, JitteredGram(moved.kernel, block.table));
      change += likelihood.gram_gradient.cwiseProduct(gram).sum();
    } else if (moved.coregion) {
      change += likelihood.coregion_gradient.cwiseProduct(*moved.coregion).sum();
    }
    derivative += change / (2 * step);
  }
  return derivative;
}

// An empty `gradient` asks for the value alone.
Objective MakeObjective(const OpenParameters& open, std::span<const LikelihoodBlock> blocks,
                        const Cancelled& cancelled) {
  return
      [&open, blocks, &cancelled](const Vector& point, Vector& gradient) -> absl::StatusOr<double> {
        double value = 0;
        gradient.setZero();
        for (const LikelihoodBlock& block : blocks) {
          CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
          CURVEGP_ASSIGN_OR_RETURN(const TimeLikelihood likelihood,
                                   EvaluateLikelihood(open.At(point), block.table, block.drift));
          value += likelihood.value;
          for (Index i = 0; i < gradient.size(); ++i) {
            CURVEGP_ASSIGN_OR_RETURN(const double derivative,
                                     PartialDerivative(open, point, i, block, likelihood));
            gradient[i] += derivative;
          }
        }
        // This term makes the prior flat in the noise's standard deviation. One flat in its
        // logarithm would let a few noisy points pass for exact ones.
        if (open.has_noise()) {
          value -= 0.5 * point[open.kernel_size()];
          if (gradient.size() > 0) gradient[open.kernel_size()] -= 0.5;
        }
        return value;
      };
}

// Keeps the candidates with the lowest objective, because optimising from a poor start often ends
// by explaining everything as noise.
std::vector<Vector> BestStarts(const Objective& objective, std::vector<Vector> candidates) {
  std::vector<std::pair<double, size_t>> ranking;
  Vector no_gradient;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const double value = objective(candidates[i], no_gradient).value_or(HUGE_VAL);
    ranking.emplace_back(std::isfinite(value) ? value : HUGE_VAL, i);
  }
  std::ranges::sort(ranking);
  std::vector<Vector> best;
  for (size_t i = 0; i < std::min(kOptimizerStarts, ranking.size()); ++i) {
    best.push_back(std::move(candidates[ranking[i].second]));
  }
  return best;
}

}  // namespace

absl::StatusOr<TimeModel> FitTimeModel(const TimeModel& model,
                                       std::span<const Observation> observations,
                                       const Cancelled& cancelled,
                                       std::vector<TimeModel>* alternatives) {
  CURVEGP_ASSIGN_OR_RETURN(const auto blocks, SplitIntoBlocks(model, observations));
  const Index needed = kFewestObservationsToFit + model.drift_degree.value_or(0);
  if (std::ssize(observations) < needed) {
    return InvalidArgument(
        "fitting needs at least {} observations, but there are {}. Add some, or give every "
        "hyperparameter and the noise variance.",
        needed, observations.size());
  }
  CURVEGP_ASSIGN_OR_RETURN(const OpenParameters open, OpenParameters::Create(model, observations));
  const Objective objective = MakeObjective(open, blocks, cancelled);
  const absl::StatusOr<Minimum> minimum = Minimize(
      objective, open.parameters(), {.starts = BestStarts(objective, open.CandidateStarts())});
  if (!minimum.ok()) return Within("fitting the hyperparameters", minimum.status());
  if (alternatives != nullptr) {
    CURVEGP_ASSIGN_OR_RETURN(const std::vector<Vector> points,
                             SigmaPoints(objective, open.parameters(), *minimum,
                                         open.kernel_size() + (open.has_noise() ? 1 : 0)));
    for (const Vector& point : points) alternatives->push_back(open.At(point));
  }
  return open.At(minimum->point);
}

}  // namespace curvegp
