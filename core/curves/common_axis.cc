#include "curvegp/core/curves/common_axis.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/common_grid.h"
#include "curvegp/core/curves/layout.h"
#include "curvegp/core/curves/units.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// At most this many grids, evenly spaced among the samples, are examined.
constexpr size_t kMostGrids = 2000;
constexpr size_t kFewestReaching = 3;

struct SampleCurve {
  const Sample* sample;
  const Curve* curve;
};

absl::Status WithinSample(const Sample& sample, const std::string& name,
                          const absl::Status& status) {
  return Within(fmt::format("sample \"{}\", {}", sample.id, CurveLabel(name)), status);
}

absl::StatusOr<std::vector<SampleCurve>> FindAll(std::span<const Sample* const> samples,
                                                 const std::string& name, bool alone) {
  std::vector<SampleCurve> found;
  absl::Status if_none = InvalidArgument("{} has no grid or no values", CurveLabel(name));
  for (const Sample* sample : samples) {
    const absl::StatusOr<const Curve*> curve = FindCurve(*sample, name, alone);
    if (!curve.ok()) {
      if_none = Within(fmt::format("sample \"{}\"", sample->id), curve.status());
    } else if (!(*curve)->grid.empty()) {
      found.push_back({sample, *curve});
    }
  }
  if (found.empty()) return if_none;
  return found;
}

Units CommonUnits(std::span<const SampleCurve> curves) {
  std::map<std::pair<std::string, std::string>, int> counts;
  for (const SampleCurve& one : curves) ++counts[{one.curve->units.axis, one.curve->units.values}];
  const auto& [axis, values] =
      std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
  return {axis, values};
}

absl::StatusOr<Grid> GridIn(const Curve& curve, const std::string& unit, bool logarithmic) {
  CURVEGP_ASSIGN_OR_RETURN(const UnitChange change, ChangeOfUnit(curve.units.axis, unit));
  Grid grid = change.identity()
                  ? curve.grid
                  : Grid(ToStdVector(AsVector(curve.grid.positions()).unaryExpr(change)));
  CURVEGP_RETURN_IF_ERROR(AscendingOrder(grid.positions(), logarithmic).status());
  return grid;
}

absl::StatusOr<std::vector<Grid>> SubsampleGrids(std::span<const SampleCurve> curves,
                                                 const Units& units, const std::string& name) {
  std::vector<Grid> grids;
  const size_t count = std::min(curves.size(), kMostGrids);
  const Curve* last = nullptr;
  for (size_t i = 0; i < count; ++i) {
    const auto [sample, curve] = curves[i * curves.size() / count];
    const bool same = last && curve->grid == last->grid && curve->units == last->units;
    absl::StatusOr<Grid> grid = same ? grids.back() : GridIn(*curve, units.axis, IsImpedance(name));
    if (!grid.ok()) return WithinSample(*sample, name, grid.status());
    grids.push_back(*std::move(grid));
    last = curve;
  }
  return grids;
}

// The range that at least kFewestReaching of `grids` reach, or half of them if that is fewer, so
// that the curves' variation there can be estimated. It is widened to touch every grid.
Range CoveredRange(std::span<const Grid> grids) {
  std::vector<double> lows;
  std::vector<double> highs;
  for (const Grid& grid : grids) {
    const auto [low, high] = std::ranges::minmax(grid.positions());
    lows.push_back(low);
    highs.push_back(high);
  }
  std::ranges::sort(lows);
  std::ranges::sort(highs, std::greater());
  const size_t rank = std::min(kFewestReaching, (grids.size() + 1) / 2) - 1;
  return {std::min(lows[rank], highs.back()), std::max(highs[rank], lows.back())};
}

// Drops the ends of `ascending` that lie over a step outside `range`.
void CutTo(const Range& range, std::vector<double>& ascending) {
  const auto above = std::ranges::lower_bound(ascending, range.high);
  if (above != ascending.end()) ascending.erase(above + 1, ascending.end());
  const auto inside = std::ranges::upper_bound(ascending, range.low);
  if (inside != ascending.begin()) ascending.erase(ascending.begin(), inside - 1);
}

bool Holds(const Range& range, double position) {
  return range.low <= position && position <= range.high;
}

}  // namespace

bool RangeFilter::Passes(const std::string& curve, double position) const {
  const auto holds = [&](const Range& range) { return Holds(range, position); };
  if (bounds.contains(curve) && !holds(bounds.at(curve))) return false;
  return (keep.empty() || std::ranges::any_of(keep, holds)) && std::ranges::none_of(exclude, holds);
}

absl::StatusOr<CommonAxis> ChooseAxis(std::span<const Sample* const> samples,
                                      const std::string& name, bool alone,
                                      const RangeFilter& filter) {
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<SampleCurve> curves, FindAll(samples, name, alone));
  const Units units = ImpliedUnits(name, CommonUnits(curves));
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<Grid> grids, SubsampleGrids(curves, units, name));
  const Grid listed = CommonGrid(grids, IsImpedance(name));

  std::vector<double> used;
  std::ranges::copy_if(listed.positions(), std::back_inserter(used),
                       [&](double position) { return filter.Passes(name, position); });
  std::ranges::sort(used);
  const size_t wanted = used.size();
  if (wanted < 2 && listed.size() >= 2) {
    const auto [low, high] = std::ranges::minmax(listed.positions());
    return InvalidArgument("the ranges leave {} points of {}, which runs from {:g} to {:g}", wanted,
                           CurveLabel(name), low, high);
  }
  CutTo(CoveredRange(grids), used);
  std::string note;
  if (used.size() < wanted) {
    note = fmt::format("{} is cut to {:g} to {:g}, as hardly any sample goes further",
                       CurveLabel(name), used.front(), used.back());
  }
  absl::StatusOr<Axis> axis =
      Axis::Create({name, listed, Grid(std::move(used)), IsImpedance(name), units});
  if (!axis.ok()) return Within(CurveLabel(name), axis.status());
  return CommonAxis{*std::move(axis), note};
}

}  // namespace curvegp
