#include "curvegp/core/arc/inverse.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "boost/math/tools/toms748_solve.hpp"
#include "curvegp/core/status.h"

namespace curvegp::arc {
namespace {

// The mean length minus its target, as a function of the logarithm of the hyperparameter.
using Residual = std::function<absl::StatusOr<double>(double)>;

struct Trial {
  double at = 0;
  double residual = 0;
};

// Walks both ways from `start`, in growing steps, until the residual changes its sign. A direction
// ends where the model can no longer be computed.
absl::StatusOr<std::array<Trial, 2>> Bracket(const Residual& residual, double start,
                                             double length) {
  CURVEGP_ASSIGN_OR_RETURN(const double first, residual(start));
  std::array<Trial, 2> ends = {{{start, first}, {start, first}}};
  std::array<double, 2> steps = {-0.5, 0.5};
  double closest = first;
  for (int side = 0; steps[0] != 0 || steps[1] != 0; side = 1 - side) {
    if (steps[side] == 0) continue;
    const double at = ends[side].at + steps[side];
    const absl::StatusOr<double> next = residual(at);
    if (absl::IsCancelled(next.status())) return next.status();
    if (!next.ok()) {
      steps[side] = 0;
      continue;
    }
    if (*next * first <= 0) return std::array{ends[side], Trial{at, *next}};
    if (std::abs(*next) < std::abs(closest)) closest = *next;
    ends[side] = {at, *next};
    steps[side] *= 1.2;
  }
  return InvalidArgument("no value gives an expected length of {}: the nearest found is {:.8g}",
                         length, length + closest);
}

absl::StatusOr<double> FindRoot(const Residual& residual, std::array<Trial, 2> bracket) {
  std::ranges::sort(bracket, {}, &Trial::at);
  absl::Status failure;
  // The solver cannot take a status, so a failure is reported to it as a root, which stops it.
  const auto or_zero = [&](double at) {
    const absl::StatusOr<double> value = residual(at);
    failure.Update(value.status());
    return value.value_or(0);
  };
  std::uintmax_t most_steps = 60;
  const auto [low, high] = boost::math::tools::toms748_solve(
      or_zero, bracket[0].at, bracket[1].at, bracket[0].residual, bracket[1].residual,
      [](double a, double b) { return std::abs(a - b) < 1e-10; }, most_steps);
  CURVEGP_RETURN_IF_ERROR(failure);
  return (low + high) / 2;
}

}  // namespace

absl::StatusOr<TimeModel> SolveForLength(const TimeModel& model,
                                         std::span<const Observation> observations, double duration,
                                         double length, const MeanLength& mean_length) {
  if (!(std::isfinite(length) && length > 0)) {
    return InvalidArgument("the expected length is {}, but must be positive", length);
  }
  TimeModel trial = model;
  const std::vector<OpenSetting> open = OpenSettings(trial.kernel);
  if (open.size() != 1 || !OrdersWithOpenNoise(model, observations).empty() ||
      HasOpenCoregion(model, observations) ||
      !(open[0].Is(&KernelFactor::variance) || open[0].Is(&KernelFactor::lengthscale))) {
    return InvalidArgument(
        "an expected length determines one variance or one length scale. Leave that out, and give "
        "every other hyperparameter.");
  }
  const Residual residual = [&](double logarithm) -> absl::StatusOr<double> {
    open[0].value() = std::exp(logarithm);
    CURVEGP_ASSIGN_OR_RETURN(const double mean, mean_length(trial));
    if (!std::isfinite(mean)) return InvalidArgument("the expected length overflows");
    return mean - length;
  };
  const double start = open[0].Is(&KernelFactor::variance) ? 0 : std::log(duration / 10);
  const absl::StatusOr<std::array<Trial, 2>> bracket = Bracket(residual, start, length);
  if (!bracket.ok()) {
    return Within(fmt::format("solving for the {}", open[0].hyperparameter.name), bracket.status());
  }
  CURVEGP_ASSIGN_OR_RETURN(const double root, FindRoot(residual, *bracket));
  open[0].value() = std::exp(root);
  return trial;
}

}  // namespace curvegp::arc
