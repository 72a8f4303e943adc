#include "curvegp/core/arc/clock_fit.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "curvegp/core/arc/segmentation.h"
#include "curvegp/core/process/time_fit.h"
#include "curvegp/core/status.h"

namespace curvegp::arc {
namespace {

// The observed positions in order of time. Of a position that a logger merely repeats, only the
// first and last are kept: the others would pass for fixes without noise.
std::vector<Observation> Fixes(std::span<const Observation> observations) {
  std::vector<Observation> sorted(observations.begin(), observations.end());
  std::ranges::stable_sort(sorted, {}, &Observation::time);
  std::vector<Observation> fixes;
  for (Observation& row : sorted) {
    if (row.order != 0 || (!fixes.empty() && row.time == fixes.back().time)) continue;
    const auto repeats = [&](const Observation& fix) { return fix.values == row.values; };
    if (fixes.size() >= 2 && std::all_of(fixes.end() - 2, fixes.end(), repeats)) fixes.pop_back();
    fixes.push_back(std::move(row));
  }
  return fixes;
}

// Whether the filter, which multiplies the squares of steps and speeds, stays clear of overflow and
// underflow.
bool HasOrdinaryScale(std::span<const Observation> fixes) {
  constexpr double kLargest = 1e30;
  const auto ordinary = [](double size) { return size > 1 / kLargest && size < kLargest; };
  double distance = 0;
  for (size_t i = 1; i < fixes.size(); ++i) {
    if (!ordinary(fixes[i].time - fixes[i - 1].time)) return false;
    distance += (fixes[i].values - fixes[i - 1].values).norm();
  }
  return ordinary(distance);
}

// The median deviation of the steps' logarithms, which a few gaps do not change.
double Unevenness(std::span<const Observation> fixes) {
  std::vector<double> steps;
  for (size_t i = 1; i < fixes.size(); ++i) {
    steps.push_back(std::log(fixes[i].time - fixes[i - 1].time));
  }
  const double usual = OrderStatistic(steps, 0.5);
  for (double& step : steps) step = std::abs(step - usual);
  return OrderStatistic(steps, 0.5);
}

// The fixes over the logarithm of time, if they are far more evenly spaced on that scale and span
// a decade. Whoever sampled a curve so, as in a sweep of frequencies, expected it to move so.
std::optional<std::vector<Observation>> OverLogTime(std::span<const Observation> fixes) {
  if (!(fixes.front().time > 0 && fixes.back().time >= 10 * fixes.front().time))
    return std::nullopt;
  std::vector<Observation> logged(fixes.begin(), fixes.end());
  for (Observation& fix : logged) fix.time = std::log10(fix.time);
  if (std::ranges::adjacent_find(logged, {}, &Observation::time) != logged.end())
    return std::nullopt;
  if (!(2 * Unevenness(logged) < Unevenness(fixes))) return std::nullopt;
  return logged;
}

// A pause is put in the middle of its leg. The rates are scaled to average 1 over moving time, so
// that a track with one pace keeps its unit of time. The legs were found for `scaled`: the same
// fixes, perhaps over the logarithm of time.
Clock MakeClock(std::span<const Observation> fixes, std::span<const Observation> scaled,
                std::span<const Leg> legs) {
  const auto duration = [&](size_t i) { return scaled[i + 1].time - scaled[i].time; };
  double moving = 0;
  double weighted = 0;
  for (size_t i = 0; i < legs.size(); ++i) {
    const double step = legs[i].rate * legs[i].moving_share * duration(i);
    moving += step;
    weighted += step * legs[i].rate;
  }
  Clock clock;
  for (size_t i = 0; i < legs.size(); ++i) {
    const Interval leg{fixes[i].time, fixes[i + 1].time};
    const double rate =
        moving > 0 ? legs[i].rate * (moving / weighted) * (duration(i) / leg.width()) : 0;
    const double margin = legs[i].moving_share * leg.width() / 2;
    const Interval pause = legs[i].moving_share < 1 ? Interval{leg.from + margin, leg.to - margin}
                                                    : Interval{leg.to, leg.to};
    clock.Append({leg.from, pause.from}, rate);
    clock.Append(pause, 0);
    clock.Append({pause.to, leg.to}, rate);
  }
  return clock;
}

}  // namespace

absl::StatusOr<std::optional<Clock>> FitClock(std::span<const Observation> observations,
                                              const Cancelled& cancelled) {
  const std::vector<Observation> fixes = Fixes(observations);
  if (std::ssize(fixes) < kFewestObservationsToFit || !HasOrdinaryScale(fixes)) return std::nullopt;
  // Observed velocities give the pace themselves, and would contradict one that changes in steps.
  const bool has_derivatives =
      std::ranges::any_of(observations, [](const Observation& row) { return row.order > 0; });
  const auto logged = has_derivatives ? std::nullopt : OverLogTime(fixes);
  const std::vector<Observation>& scaled = logged ? *logged : fixes;
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<Leg> legs,
                           FindLegs(scaled, has_derivatives, cancelled));
  Clock clock = MakeClock(fixes, scaled, legs);
  const bool steady = std::ranges::count(legs, legs.front()) == std::ssize(legs);
  if (!steady && std::ssize(clock.Retime(fixes)) >= kFewestObservationsToFit) return clock;
  if (logged) return MakeClock(fixes, scaled, std::vector<Leg>(legs.size()));
  return std::nullopt;
}

}  // namespace curvegp::arc
