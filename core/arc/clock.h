// Moving time: a clock that slows and stops as a track does. A path has the same length by any
// clock, but only by this one is a track that stops anything like a stationary process.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "curvegp/core/process/quadrature.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp::arc {

// A continuous, piecewise linear map from time to a reading that never falls. A new clock reads the
// time itself, and any clock runs at the rate 1 outside its spells.
class Clock {
 public:
  // Adds a spell that starts where the last one ended. An empty one is ignored.
  void Append(const Interval& spell, double rate);

  double Reading(double time) const;
  // The rate just after `time`.
  double Rate(double time) const;
  // The rate at which the clock passes `reading`, which is never zero.
  double RateAtReading(double reading) const;
  // The ascending readings at which the rate changes.
  std::span<const double> breaks() const { return readings_; }

  // The observations, with readings for times. The fixes of a stop become one, at their mean: their
  // errors are seldom independent, and many loggers just repeat one position. Derivatives are
  // dropped in a stop and otherwise left alone, so they need a clock whose rates are 0 and 1.
  std::vector<Observation> Retime(std::span<const Observation> observations) const;

  // The variance of the fixes along each axis in the median stop. Stops with few fixes, or in which
  // the logger mostly repeats one, do not count.
  std::optional<double> VarianceInStops(std::span<const Observation> observations) const;

 private:
  using Fixes = std::vector<const Observation*>;

  bool IsStopped(double time) const;
  // By their readings.
  std::map<double, Fixes> Stops(std::span<const Observation> observations) const;

  // Spell i runs from times_[i] to times_[i + 1], at rates_[i + 1].
  std::vector<double> times_;
  std::vector<double> readings_;
  std::vector<double> rates_ = {1};
};

}  // namespace curvegp::arc
