#include "curvegp/core/curves/axis.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// A step this many times longer than both its neighbours is a band that was cut before export.
constexpr double kGapRatio = 5;

}  // namespace

absl::StatusOr<Axis> Axis::Create(Definition definition) {
  const Grid listed = definition.listed;
  const Grid used = definition.used;
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<Index> order,
                           AscendingOrder(listed.positions(), definition.logarithmic));
  if (used.size() < 2) return InvalidArgument("it needs at least 2 points, not {}", used.size());

  Axis axis(std::move(definition));
  std::vector<Index> ranks;
  for (size_t rank = 0; rank < order.size() && ranks.size() < used.size(); ++rank) {
    if (listed[order[rank]] != used[ranks.size()]) continue;
    ranks.push_back(static_cast<Index>(rank));
    axis.listed_indices_.push_back(order[rank]);
  }
  if (ranks.size() != used.size()) return InvalidArgument("its points are not on its grid");

  axis.coordinates_ = AsVector(used.positions()).unaryExpr([&](double position) {
    return axis.Coordinate(position);
  });
  const Index steps = axis.size() - 1;
  if (!(axis.coordinates_.tail(steps).array() > axis.coordinates_.head(steps).array()).all()) {
    return InvalidArgument("its grid positions are too close to tell apart");
  }
  axis.FindSegments(ranks);
  axis.SetTrapezoidWeights();
  return axis;
}

double Axis::Coordinate(double position) const {
  const double first = definition_.used.positions().front();
  const double last = definition_.used.positions().back();
  return definition_.logarithmic ? std::log(position / first) / std::log(last / first)
                                 : (position - first) / (last - first);
}

void Axis::FindSegments(const std::vector<Index>& listed_ranks) {
  const auto step_before = [&](Index i) { return coordinates_[i] - coordinates_[i - 1]; };
  for (Index i = 0; i < size(); ++i) {
    const bool excluded = i > 0 && listed_ranks[i] != listed_ranks[i - 1] + 1;
    const bool gap = i > 1 && i + 1 < size() &&
                     step_before(i) > kGapRatio * std::max(step_before(i - 1), step_before(i + 1));
    if (i == 0 || excluded || gap) segments_.push_back({i, 0});
    ++segments_.back().size;
  }
}

void Axis::SetTrapezoidWeights() {
  weights_.setZero(size());
  for (const auto [first, count] : segments_) {
    // A lone point would otherwise count for nothing.
    if (count == 1) weights_[first] = 1.0 / static_cast<double>(size());
    for (Index i = first + 1; i < first + count; ++i) {
      weights_.segment(i - 1, 2).array() += (coordinates_[i] - coordinates_[i - 1]) / 2;
    }
  }
  weights_ /= weights_.sum();
}

absl::StatusOr<std::vector<Index>> AscendingOrder(std::span<const double> positions,
                                                  bool logarithmic) {
  for (const double position : positions) {
    if (!std::isfinite(position)) return InvalidArgument("its grid holds {}", position);
    if (logarithmic && position <= 0) {
      return InvalidArgument("its grid holds {}, but frequencies must be positive", position);
    }
  }
  std::vector<Index> order(positions.size());
  std::iota(order.begin(), order.end(), 0);
  const auto position_of = [&](Index i) { return positions[i]; };
  std::ranges::sort(order, {}, position_of);
  const auto repeated = std::ranges::adjacent_find(order, {}, position_of);
  if (repeated != order.end()) {
    return InvalidArgument("its grid holds {} twice", positions[*repeated]);
  }
  return order;
}

std::string CurveLabel(const std::string& name) {
  return name.empty() ? "the curve" : fmt::format("curve \"{:.60}\"", name);
}

}  // namespace curvegp
