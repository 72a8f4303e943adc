#include "curvegp/core/arc/clock.h"

#include <algorithm>
#include <cmath>

namespace curvegp::arc {
namespace {

size_t CountUpTo(std::span<const double> ascending, double value) {
  return std::ranges::upper_bound(ascending, value) - ascending.begin();
}

Matrix Positions(std::span<const Observation* const> fixes) {
  return Matrix::NullaryExpr(fixes.front()->values.size(), std::ssize(fixes),
                             [&](Index axis, Index i) { return fixes[i]->values[axis]; });
}

}  // namespace

void Clock::Append(const Interval& spell, double rate) {
  if (!(spell.width() > 0)) return;
  if (times_.empty()) {
    times_ = {spell.from};
    readings_ = {0};
    rates_.push_back(1);
  } else if (rates_[rates_.size() - 2] == rate) {
    times_.pop_back();
    readings_.pop_back();
    rates_.pop_back();
  }
  readings_.push_back(readings_.back() + rate * (spell.to - times_.back()));
  times_.push_back(spell.to);
  rates_.back() = rate;
  rates_.push_back(1);
}

double Clock::Reading(double time) const {
  if (times_.empty()) return time;
  const size_t start = std::max<size_t>(CountUpTo(times_, time), 1) - 1;
  return readings_[start] + Rate(time) * (time - times_[start]);
}

double Clock::Rate(double time) const { return rates_[CountUpTo(times_, time)]; }

double Clock::RateAtReading(double reading) const { return rates_[CountUpTo(readings_, reading)]; }

bool Clock::IsStopped(double time) const {
  return Rate(time) == 0 || Rate(std::nextafter(time, -HUGE_VAL)) == 0;
}

std::map<double, Clock::Fixes> Clock::Stops(std::span<const Observation> observations) const {
  std::map<double, Fixes> stops;
  for (const Observation& row : observations) {
    if (row.order == 0 && IsStopped(row.time)) stops[Reading(row.time)].push_back(&row);
  }
  return stops;
}

std::vector<Observation> Clock::Retime(std::span<const Observation> observations) const {
  std::vector<Observation> rows;
  for (const Observation& row : observations) {
    if (!IsStopped(row.time)) rows.push_back(row);
  }
  for (const auto& [reading, fixes] : Stops(observations)) {
    rows.emplace_back(*fixes.front()).values = Positions(fixes).rowwise().mean();
  }
  for (Observation& row : rows) row.time = Reading(row.time);
  return rows;
}

std::optional<double> Clock::VarianceInStops(std::span<const Observation> observations) const {
  constexpr Index kFewestFixes = 10;
  std::vector<double> variances;
  for (const auto& [reading, fixes] : Stops(observations)) {
    const Matrix positions = Positions(fixes);
    const Index steps = positions.cols() - 1;
    const Index moves = (positions.rightCols(steps).array() != positions.leftCols(steps).array())
                            .colwise()
                            .any()
                            .count();
    if (positions.cols() < kFewestFixes || 2 * moves < steps) continue;
    const Matrix deviations = positions.colwise() - positions.rowwise().mean();
    variances.push_back(deviations.squaredNorm() / static_cast<double>(steps * positions.rows()));
  }
  if (variances.empty()) return std::nullopt;
  std::ranges::sort(variances);
  return variances[(variances.size() - 1) / 2];
}

}  // namespace curvegp::arc
