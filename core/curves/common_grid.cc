#include "curvegp/core/curves/common_grid.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <unordered_map>

#include "curvegp/core/curves/resample.h"
#include "curvegp/core/curves/spread.h"

namespace curvegp {
namespace {

constexpr double kCommonShare = 0.1;
constexpr double kNearlyAll = 0.9;
// Grids with fewer points than this can agree by chance.
constexpr Index kFewestDistinctivePoints = 8;
constexpr Index kFewestEvenPoints = 51;

struct GridOrder {
  bool operator()(const Grid& a, const Grid& b) const {
    return a != b && std::ranges::lexicographical_compare(a.positions(), b.positions());
  }
};

double QuantileOver(std::span<const Grid> grids, double probability, const auto& measure) {
  Vector values(grids.size());
  std::ranges::transform(grids, values.begin(), measure);
  return Quantile(values, probability);
}

double MedianSize(std::span<const Grid> grids) { return QuantileOver(grids, 0.5, &Grid::size); }
double Lowest(const Grid& grid) { return std::ranges::min(grid.positions()); }
double Highest(const Grid& grid) { return std::ranges::max(grid.positions()); }

std::vector<double> Ascending(const Grid& grid) {
  std::vector<double> positions(grid.positions().begin(), grid.positions().end());
  std::ranges::sort(positions);
  return positions;
}

std::optional<Grid> SharedGrid(std::span<const Grid> grids) {
  std::map<Grid, int, GridOrder> counts;
  for (const Grid& grid : grids) ++counts[grid];
  const double common = std::max(2.0, kCommonShare * static_cast<double>(grids.size()));
  Grid shared = *std::ranges::max_element(
      grids, {}, [&](const Grid& grid) { return std::pair(counts[grid], grid.size()); });
  if (counts[shared] < common) return std::nullopt;
  const std::vector<double> usual = Ascending(shared);
  for (const auto& [grid, count] : counts) {
    if (count >= common && grid.size() > shared.size() &&
        std::ranges::includes(Ascending(grid), usual)) {
      shared = grid;
    }
  }
  if (static_cast<double>(shared.size()) < std::max(2.0, MedianSize(grids))) return std::nullopt;
  // Sparse samples share a few positions by chance.
  if (std::ssize(shared) < kFewestDistinctivePoints && 2 * counts[shared] <= std::ssize(grids))
    return std::nullopt;
  return shared;
}

// The share of `grids` from which the points `used` of `listed` can be interpolated.
double ShareComplete(std::span<const Grid> grids, const Grid& listed, std::vector<double> used,
                     bool logarithmic) {
  const absl::StatusOr<Axis> axis =
      Axis::Create({.listed = listed, .used = Grid(std::move(used)), .logarithmic = logarithmic});
  if (!axis.ok()) return 0;
  Vector unused(axis->size());
  const auto complete = std::ranges::count_if(grids, [&](const Grid& grid) {
    const Curve flat{.grid = grid, .values = std::vector<double>(grid.size())};
    return ResampleIfComplete(flat, *axis, unused).value_or(false);
  });
  return static_cast<double>(complete) / static_cast<double>(grids.size());
}

bool MostInterpolate(std::span<const Grid> grids, const Grid& fullest, bool logarithmic) {
  const std::vector<double> all = Ascending(fullest);
  // A curve that only stops short still counts, unless so few points are left that any would pass.
  const auto begin = std::ranges::upper_bound(all, QuantileOver(grids, 0.5, Lowest));
  const auto end = std::ranges::lower_bound(all, QuantileOver(grids, 0.5, Highest));
  if (end - begin >= kFewestDistinctivePoints)
    return ShareComplete(grids, fullest, {begin, end}, logarithmic) > 0.5;
  return all.size() > 2 && ShareComplete(grids, fullest, all, logarithmic) >= kNearlyAll;
}

std::optional<std::vector<double>> RecurringPositions(std::span<const Grid> grids) {
  std::unordered_map<double, int> counts;
  double total = 0;
  for (const Grid& grid : grids) {
    for (const double position : grid.positions()) ++counts[position];
    total += static_cast<double>(grid.size());
  }
  std::vector<double> positions;
  double recurring = 0;
  for (const auto& [position, count] : counts) {
    if (count > 1) positions.push_back(position);
    if (count > 2) recurring += count;
  }
  if (positions.size() < 2 || recurring < kNearlyAll * total) return std::nullopt;
  std::ranges::sort(positions);
  return positions;
}

std::vector<double> EvenPositions(std::span<const Grid> grids, bool logarithmic) {
  const double low = QuantileOver(grids, 0, Lowest);
  const double high = QuantileOver(grids, 1, Highest);
  if (low == high) return {low};
  const Index count = std::max(kFewestEvenPoints, static_cast<Index>(MedianSize(grids)));
  if (!logarithmic) return ToStdVector(Vector::LinSpaced(count, low, high));
  return ToStdVector(
      Vector::LinSpaced(count, std::log(low), std::log(high)).array().exp().matrix());
}

}  // namespace

Grid CommonGrid(std::span<const Grid> grids, bool logarithmic) {
  if (const std::optional<Grid> shared = SharedGrid(grids)) return *shared;
  const Grid& fullest = *std::ranges::max_element(grids, {}, &Grid::size);
  if (MostInterpolate(grids, fullest, logarithmic)) return fullest;
  const std::optional<std::vector<double>> recurring = RecurringPositions(grids);
  std::vector<double> positions = recurring ? *recurring : EvenPositions(grids, logarithmic);
  if (fullest[0] > fullest[fullest.size() - 1]) std::ranges::reverse(positions);
  return Grid(std::move(positions));
}

}  // namespace curvegp
