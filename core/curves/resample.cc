#include "curvegp/core/curves/resample.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/units.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr Index kHiddenPoints = 4;
constexpr Index kHiddenPercent = 5;

// A curve in ascending order, with its positions in the axis's unit and as its coordinates.
struct Knots {
  Vector positions;
  Vector t;
  Vector values;

  // Secants across both neighbours: unlike a spline's, they cannot blow up on an uneven grid.
  double Slope(Index i) const {
    const Index before = std::max<Index>(i - 1, 0);
    const Index after = std::min(i + 1, t.size() - 1);
    return (values[after] - values[before]) / (t[after] - t[before]);
  }

  // The cubic Hermite piece between knots i and i + 1, continued by its tangents.
  double At(Index i, double at) const {
    if (at <= t[i]) return values[i] + (at - t[i]) * Slope(i);
    if (at >= t[i + 1]) return values[i + 1] + (at - t[i + 1]) * Slope(i + 1);
    const double step = t[i + 1] - t[i];
    const double u = (at - t[i]) / step;
    const double rise = values[i + 1] - values[i];
    const double bend = (1 - u) * (step * Slope(i) - rise) - u * (step * Slope(i + 1) - rise);
    return values[i] + u * rise + u * (1 - u) * bend;
  }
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
  if (AsVector(curve.values).allFinite()) return absl::OkStatus();
  const auto bad =
      std::ranges::find_if_not(curve.values, [](double x) { return std::isfinite(x); });
  return InvalidArgument("its value at {} is {}. Leave a missing point out of the grid.",
                         grid[bad - curve.values.begin()], std::isnan(*bad) ? "NaN" : "infinite");
}

absl::StatusOr<Knots> SortedKnots(const Curve& curve, UnitChange change, const Axis& axis) {
  if (curve.values.size() < 2) return InvalidArgument("it has fewer than 2 points");
  const Vector positions = AsVector(curve.grid.positions()).unaryExpr(change);
  CURVEGP_ASSIGN_OR_RETURN(
      const std::vector<Index> order,
      AscendingOrder({positions.data(), curve.grid.size()}, axis.definition().logarithmic));
  Knots knots{positions(order), {}, AsVector(curve.values)(order)};
  knots.t = knots.positions.unaryExpr([&](double position) { return axis.Coordinate(position); });
  return knots;
}

absl::Status CheckCoverage(const Knots& knots, const Axis& axis) {
  // The slack forgives rounding in a grid that is exactly half a step short.
  constexpr double kSlack = 1e-9;
  const auto [low, high] = Reach(knots.t);
  const auto [axis_low, axis_high] = Reach(axis.coordinates());
  if ((low <= kSlack || knots.t[0] <= -axis_low + kSlack) &&
      (high >= 1 - kSlack || knots.t[knots.t.size() - 1] >= 2 - axis_high - kSlack)) {
    return absl::OkStatus();
  }
  const std::span<const double> used = axis.definition().used.positions();
  return InvalidArgument("its grid, {:g} to {:g}, does not cover the model's, {:g} to {:g}",
                         knots.positions.minCoeff(), knots.positions.maxCoeff(), used.front(),
                         used.back());
}

absl::Status Interpolate(const Knots& knots, const Axis& axis, Eigen::Ref<Vector> resampled) {
  const Index most_hidden = std::max(kHiddenPoints, axis.size() * kHiddenPercent / 100);
  Index piece = 0;
  Index hidden = 0;
  for (Index i = 0; i < axis.size(); ++i) {
    const double at = axis.coordinates()[i];
    for (; piece + 2 < knots.t.size() && knots.t[piece + 1] <= at; ++piece) hidden = 0;
    if (at != knots.t[piece] && at != knots.t[piece + 1] && ++hidden > most_hidden) {
      return InvalidArgument(
          "its grid does not cover the model's: the gap beside {:g} is too wide to interpolate",
          knots.positions[at > knots.t[piece + 1] ? piece + 1 : piece]);
    }
    resampled[i] = knots.At(piece, at);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Resample(const Curve& curve, const Axis& axis, Eigen::Ref<Vector> resampled) {
  const Axis::Definition& model = axis.definition();
  CURVEGP_RETURN_IF_ERROR(CheckValues(curve, curve.grid.empty() ? model.listed : curve.grid));
  CURVEGP_ASSIGN_OR_RETURN(const UnitChange along,
                           ChangeOfUnit(curve.units.axis, model.units.axis));
  CURVEGP_ASSIGN_OR_RETURN(const UnitChange across,
                           ChangeOfUnit(curve.units.values, model.units.values));

  if (curve.grid.empty() || (along.identity() && curve.grid == model.listed)) {
    for (Index i = 0; i < axis.size(); ++i) resampled[i] = curve.values[axis.listed_indices()[i]];
  } else {
    CURVEGP_ASSIGN_OR_RETURN(const Knots knots, SortedKnots(curve, along, axis));
    CURVEGP_RETURN_IF_ERROR(CheckCoverage(knots, axis));
    CURVEGP_RETURN_IF_ERROR(Interpolate(knots, axis, resampled));
  }
  if (!across.identity()) resampled = resampled.unaryExpr(across);
  return absl::OkStatus();
}

std::pair<double, double> Reach(const VectorView& ascending) {
  const Index last = ascending.size() - 1;
  return {1.5 * ascending[0] - 0.5 * ascending[1],
          1.5 * ascending[last] - 0.5 * ascending[last - 1]};
}

}  // namespace curvegp
