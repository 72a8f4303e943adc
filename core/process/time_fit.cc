#include "curvegp/core/process/time_fit.h"

#include <algorithm>
#include <cmath>
#include <random>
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

// Runs of neighbours, which inform the noise and the short scales, and a subsample with one row
// from each stratum, which informs the long scales. The row's place in its stratum is random,
// because a fixed stride would alias with a period of the signal, or with alternating values and
// slopes.
std::vector<std::vector<Observation>> Partition(std::vector<Observation> rows) {
  if (rows.size() <= 2 * kMaxBlockSize) return {rows};
  std::ranges::stable_sort(rows, {}, &Observation::time);
  const size_t runs = (rows.size() + kMaxBlockSize - 1) / kMaxBlockSize;
  std::vector<std::vector<Observation>> parts(runs + 1);
  for (size_t i = 0; i < rows.size(); ++i) parts[i * runs / rows.size()].push_back(rows[i]);
  std::mt19937 random(rows.size());
  for (size_t first = 0; first < rows.size(); first += runs) {
    parts.back().push_back(rows[first + random() % std::min(runs, rows.size() - first)]);
  }
  return parts;
}

// A block has as much of the drift as its own rows determine: a run of slopes has no constant.
absl::StatusOr<std::vector<LikelihoodBlock>> SplitIntoBlocks(
    const TimeModel& model, std::span<const Observation> observations) {
  std::vector<LikelihoodBlock> blocks;
  for (const auto& rows : Partition({observations.begin(), observations.end()})) {
    CURVEGP_ASSIGN_OR_RETURN(ObservationTable table, Tabulate(model, rows, 0));
    Matrix drift = DriftBasis::IndependentColumns(model.drift_degree, table.points);
    blocks.push_back({std::move(table), std::move(drift)});
  }
  return blocks;
}

// A fit must not depend on where the values have their zero. Derivatives alone say nothing of it.
TimeModel WithUnknownMean(TimeModel model, std::span<const Observation> observations) {
  if (!model.drift_degree && std::ranges::count(observations, 0, &Observation::order) > 0) {
    model.drift_degree = 0;
  }
  return model;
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
    double change = likelihood.noise_gradient.dot(FittedNoise(moved, block.table));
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
        const auto noise = Eigen::seqN(open.kernel_size(), open.noise_size());
        value -= 0.5 * point(noise).sum();
        if (gradient.size() > 0) gradient(noise).array() -= 0.5;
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

absl::StatusOr<TimeModel> FitTimeModel(const TimeModel& given,
                                       std::span<const Observation> observations,
                                       const Cancelled& cancelled,
                                       std::vector<TimeModel>* alternatives) {
  const TimeModel model = WithUnknownMean(given, observations);
  CURVEGP_ASSIGN_OR_RETURN(const ObservationTable whole, Tabulate(model, observations, 0));
  CURVEGP_RETURN_IF_ERROR(DriftBasis::Create(model.drift_degree, whole.points).status());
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
                                         open.kernel_size() + open.noise_size()));
    for (const Vector& point : points) alternatives->push_back(open.At(point));
  }
  return open.At(minimum->point);
}

}  // namespace curvegp
