#include "curvegp/core/curves/resample.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/hermite.h"
#include "curvegp/core/curves/units.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// A missing cell leaves a gap of two steps, and a shifted grid one of a single step. Halfway
// between them, interpolation starts to invent detail that a derivative filter would amplify.
constexpr double kWidestGap = 1.5;

// A curve in ascending order, with its positions as the axis's coordinates.
struct Knots {
  Vector t;
  Vector values;
};

struct UnitChanges {
  UnitChange of_positions;
  UnitChange of_values;
};

absl::Status CheckValues(const Curve& curve, const Grid& grid) {
  if (curve.values.size() != grid.size()) {
    if (!curve.grid.empty()) {
      return InvalidArgument("it has {} values for {} grid positions", curve.values.size(),
                             grid.size());
    }
    return InvalidArgument("it has {} values and no grid, but the model's grid has {} points",
                           curve.values.size(), grid.size());
  }
  // A sum is the quickest test, but may also overflow.
  if (std::isfinite(AsVector(curve.values).sum())) return absl::OkStatus();
  const auto bad =
      std::ranges::find_if_not(curve.values, [](double x) { return std::isfinite(x); });
  if (bad == curve.values.end()) return absl::OkStatus();
  return InvalidArgument("its value at {} is {}. Leave a missing point out of the grid.",
                         grid[bad - curve.values.begin()], std::isnan(*bad) ? "NaN" : "infinite");
}

absl::StatusOr<UnitChanges> Check(const Curve& curve, const Axis::Definition& model) {
  if (curve.grid.empty() && curve.values.empty()) return UnitChanges{};
  CURVEGP_RETURN_IF_ERROR(CheckValues(curve, curve.grid.empty() ? model.listed : curve.grid));
  UnitChanges changes;
  CURVEGP_ASSIGN_OR_RETURN(changes.of_positions, ChangeOfUnit(curve.units.axis, model.units.axis));
  CURVEGP_ASSIGN_OR_RETURN(changes.of_values, ChangeOfUnit(curve.units.values, model.units.values));
  return changes;
}

absl::StatusOr<Knots> SortedKnots(const Curve& curve, UnitChange change, const Axis& axis) {
  if (curve.values.empty()) return Knots{};
  const Vector positions = curve.grid.empty()
                               ? Vector(AsVector(axis.definition().listed.positions()))
                               : Vector(AsVector(curve.grid.positions()).unaryExpr(change));
  CURVEGP_ASSIGN_OR_RETURN(
      const std::vector<Index> order,
      AscendingOrder({positions.data(), curve.values.size()}, axis.definition().logarithmic));
  return Knots{
      positions(order).unaryExpr([&](double position) { return axis.Coordinate(position); }),
      AsVector(curve.values)(order)};
}

// The mean of the steps beside point `i`, as far as they lie in its segment.
double LocalStep(const Axis& axis, Span segment, Index i) {
  const Index before = std::max(i - 1, segment.first);
  const Index after = std::min(i + 1, segment.first + segment.size - 1);
  if (before == after) return axis.weights()[i];
  return (axis.coordinates()[after] - axis.coordinates()[before]) /
         static_cast<double>(after - before);
}

bool Interpolate(const Knots& knots, const Axis& axis, Eigen::Ref<Vector> resampled) {
  const Vector& t = knots.t;
  if (t.size() < 2) return false;
  Index piece = 0;
  for (const Span segment : axis.segments()) {
    const Index last = segment.first + segment.size - 1;
    for (Index i = segment.first; i <= last; ++i) {
      const double at = axis.coordinates()[i];
      while (piece + 2 < t.size() && t[piece + 1] <= at) ++piece;
      const double widest = kWidestGap * LocalStep(axis, segment, i);
      const double nearest = std::min(std::abs(at - t[piece]), std::abs(at - t[piece + 1]));
      const bool inside = t[piece] < at && at < t[piece + 1] && t[piece + 1] - t[piece] <= widest;
      const bool beside = (i == segment.first || i == last) && nearest <= widest / 2;
      if (nearest > 0 && !inside && !beside) return false;
      resampled[i] = Hermite<double>(t, knots.values, piece, at);
    }
  }
  return true;
}

}  // namespace

absl::StatusOr<bool> ResampleIfComplete(const Curve& curve, const Axis& axis,
                                        Eigen::Ref<Vector> resampled) {
  CURVEGP_ASSIGN_OR_RETURN(const UnitChanges changes, Check(curve, axis.definition()));
  if (curve.values.empty()) return false;
  if (curve.grid.empty() ||
      (changes.of_positions.identity() && curve.grid == axis.definition().listed)) {
    const double* values = curve.values.data();
    std::ranges::transform(axis.listed_indices(), resampled.data(),
                           [values](Index listed) { return values[listed]; });
  } else {
    CURVEGP_ASSIGN_OR_RETURN(const Knots knots, SortedKnots(curve, changes.of_positions, axis));
    if (!Interpolate(knots, axis, resampled)) return false;
  }
  if (!changes.of_values.identity()) resampled = resampled.unaryExpr(changes.of_values);
  return true;
}

absl::StatusOr<Readings> ReadingsOf(const Curve& curve, const Axis& axis) {
  CURVEGP_ASSIGN_OR_RETURN(const UnitChanges changes, Check(curve, axis.definition()));
  CURVEGP_ASSIGN_OR_RETURN(const Knots knots, SortedKnots(curve, changes.of_positions, axis));
  const Vector& points = axis.coordinates();
  Readings readings;
  readings.reserve(knots.t.size());
  Index knot = 0;
  for (const Span segment : axis.segments()) {
    const Index last = segment.first + segment.size - 1;
    const double low = points[segment.first] - LocalStep(axis, segment, segment.first) / 2;
    const double high = points[last] + LocalStep(axis, segment, last) / 2;
    for (Index i = segment.first; knot < knots.t.size() && knots.t[knot] <= high; ++knot) {
      const double at = knots.t[knot];
      if (at < low) continue;
      while (i < last && points[i + 1] - at < at - points[i]) ++i;
      readings.push_back({i, at, changes.of_values(knots.values[knot])});
    }
  }
  return readings;
}

}  // namespace curvegp
