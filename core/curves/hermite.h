// Piecewise cubic interpolation, for any kind of value that can be added and scaled.
#pragma once

#include <algorithm>

#include "curvegp/core/matrix.h"

namespace curvegp {

// The cubic Hermite piece between knots `t[i]` and `t[i + 1]`, continued by its tangents. It reads
// `value` from knot i - 1 to knot i + 2, as far as they exist.
template <typename Value>
Value Hermite(const VectorView& t, const auto& value, Index i, double at) {
  // The slope at a knot is the secant through its two neighbours. Unlike a spline's slopes, these
  // cannot blow up on an uneven grid.
  const auto slope = [&](Index knot) -> Value {
    const Index before = std::max<Index>(knot - 1, 0);
    const Index after = std::min(knot + 1, t.size() - 1);
    return (value(after) - value(before)) / (t[after] - t[before]);
  };
  if (at <= t[i]) return value(i) + (at - t[i]) * slope(i);
  if (at >= t[i + 1]) return value(i + 1) + (at - t[i + 1]) * slope(i + 1);
  const double step = t[i + 1] - t[i];
  const double u = (at - t[i]) / step;
  const Value rise = value(i + 1) - value(i);
  const Value bend = (1 - u) * (step * slope(i) - rise) - u * (step * slope(i + 1) - rise);
  return value(i) + u * rise + u * (1 - u) * bend;
}

}  // namespace curvegp
