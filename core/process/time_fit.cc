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

constexpr size_t kLongestStretch = 256;
constexpr size_t kDescents = 2;

// Observations whose likelihood is taken apart from the others'.
struct Stretch {
  ObservationTable table;
  Matrix drift;
};

absl::StatusOr<Stretch> MakeStretch(const TimeModel& model, std::span<const Observation> rows) {
  CURVEGP_ASSIGN_OR_RETURN(ObservationTable table, Tabulate(model, rows, 0));
  CURVEGP_ASSIGN_OR_RETURN(const DriftBasis basis,
                           DriftBasis::Create(model.drift_degree, table.sites));
  Matrix drift = basis.At(table.sites);
  return Stretch{std::move(table), std::move(drift)};
}

// Runs of neighbours, which see the noise and the short scales, and one thinned copy of the whole,
// which sees the long ones. Just the whole if it is small, or no part can determine the drift.
absl::StatusOr<std::vector<Stretch>> Stretches(const TimeModel& model,
                                               std::span<const Observation> observations) {
  CURVEGP_ASSIGN_OR_RETURN(Stretch whole, MakeStretch(model, observations));
  std::vector<Stretch> stretches;
  if (observations.size() > 2 * kLongestStretch) {
    std::vector<Observation> sorted(observations.begin(), observations.end());
    std::ranges::stable_sort(sorted, {}, &Observation::time);
    const size_t runs = (sorted.size() + kLongestStretch - 1) / kLongestStretch;
    std::vector<std::vector<Observation>> parts(runs + 1);
    for (size_t i = 0; i < sorted.size(); ++i) {
      parts[i * runs / sorted.size()].push_back(sorted[i]);
      if (i % runs == 0) parts.back().push_back(sorted[i]);
    }
    for (const std::vector<Observation>& part : parts) {
      absl::StatusOr<Stretch> stretch = MakeStretch(model, part);
      if (stretch.ok()) stretches.push_back(*std::move(stretch));
    }
  }
  if (stretches.empty()) stretches.push_back(std::move(whole));
  return stretches;
}

// The chain rule from the likelihood's exact derivatives to coordinate `i`. The covariance is a
// smooth and well-conditioned function of it, so a central difference serves for every kernel.
absl::StatusOr<double> Slope(const OpenParameters& open, const Vector& point, Index i,
                             const Stretch& stretch, const TimeLikelihood& likelihood) {
  constexpr double kStep = 1e-4;
  double slope = 0;
  for (const double step : {kStep, -kStep}) {
    const TimeModel moved = open.At(point + step * Vector::Unit(point.size(), i));
    double change = likelihood.by_noise * moved.noise_variance.value_or(0);
    if (i < open.kernel_size()) {
      CURVEGP_ASSIGN_OR_RETURN(const Matrix gram, FittingGram(moved.kernel, stretch.table));
      change += likelihood.by_gram.cwiseProduct(gram).sum();
    } else if (moved.coregion) {
      change += likelihood.by_coregion.cwiseProduct(*moved.coregion).sum();
    }
    slope += change / (2 * step);
  }
  return slope;
}

// An empty `gradient` asks for the value alone.
Objective MakeObjective(const OpenParameters& open, std::span<const Stretch> stretches,
                        const Cancelled& cancelled) {
  return [&open, stretches, &cancelled](const Vector& point,
                                        Vector& gradient) -> absl::StatusOr<double> {
    double value = 0;
    gradient.setZero();
    for (const Stretch& stretch : stretches) {
      CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
      CURVEGP_ASSIGN_OR_RETURN(const TimeLikelihood likelihood,
                               EvaluateLikelihood(open.At(point), stretch.table, stretch.drift));
      value += likelihood.value;
      for (Index i = 0; i < gradient.size(); ++i) {
        CURVEGP_ASSIGN_OR_RETURN(const double slope, Slope(open, point, i, stretch, likelihood));
        gradient[i] += slope;
      }
    }
    // A prior that is flat in the noise's standard deviation. One flat in its logarithm would let
    // a few noisy points pass for exact ones.
    if (open.has_noise()) {
      value -= 0.5 * point[open.kernel_size()];
      if (gradient.size() > 0) gradient[open.kernel_size()] -= 0.5;
    }
    return value;
  };
}

// A descent from a poor start often ends by calling everything noise.
std::vector<Vector> BestStarts(const Objective& objective, std::vector<Vector> candidates) {
  std::vector<std::pair<double, size_t>> ranking;
  Vector no_gradient;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const double value = objective(candidates[i], no_gradient).value_or(HUGE_VAL);
    ranking.emplace_back(std::isfinite(value) ? value : HUGE_VAL, i);
  }
  std::ranges::sort(ranking);
  std::vector<Vector> best;
  for (size_t i = 0; i < std::min(kDescents, ranking.size()); ++i) {
    best.push_back(std::move(candidates[ranking[i].second]));
  }
  return best;
}

}  // namespace

absl::StatusOr<TimeModel> FitTimeModel(const TimeModel& model,
                                       std::span<const Observation> observations,
                                       const Cancelled& cancelled,
                                       std::vector<TimeModel>* alternatives) {
  CURVEGP_ASSIGN_OR_RETURN(const auto stretches, Stretches(model, observations));
  const Index needed = kFewestObservationsToFit + model.drift_degree.value_or(0);
  if (std::ssize(observations) < needed) {
    return InvalidArgument(
        "fitting needs at least {} observations, but there are {}. Add some, or give every "
        "hyperparameter and the noise variance.",
        needed, observations.size());
  }
  CURVEGP_ASSIGN_OR_RETURN(const OpenParameters open, OpenParameters::Create(model, observations));
  const Objective objective = MakeObjective(open, stretches, cancelled);
  const absl::StatusOr<Minimum> minimum =
      Minimize(objective, open.parameters(), {.starts = BestStarts(objective, open.Candidates())});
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
