#include "curvegp/core/curves/common_axis.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "curvegp/core/curves/layout.h"
#include "curvegp/core/curves/resample.h"
#include "curvegp/core/curves/units.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

struct GridOrder {
  bool operator()(const Grid& a, const Grid& b) const {
    return a != b && std::ranges::lexicographical_compare(a.positions(), b.positions());
  }
};

absl::Status AboutSample(const Sample& sample, const std::string& name,
                         const absl::Status& status) {
  return Within(fmt::format("sample \"{}\", {}", sample.id, CurveLabel(name)), status);
}

// Among grids that are equally common, the one with most points.
const Curve& MostTypical(std::span<const Curve* const> curves) {
  std::map<Grid, int, GridOrder> counts;
  for (const Curve* curve : curves) ++counts[curve->grid];
  return **std::ranges::max_element(curves, {}, [&](const Curve* curve) {
    return std::pair(counts[curve->grid], curve->grid.size());
  });
}

// The positions, in the typical curve's unit, that `curve` can be resampled to.
absl::StatusOr<Range> Coverage(const Curve& curve, const Curve& typical, bool logarithmic) {
  if (curve.grid.size() < 2) return InvalidArgument("it needs a grid of at least 2 points");
  CURVEGP_ASSIGN_OR_RETURN(const UnitChange change,
                           ChangeOfUnit(curve.units.axis, typical.units.axis));
  const Vector positions = AsVector(curve.grid.positions()).unaryExpr(change);
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<Index> order,
                           AscendingOrder({positions.data(), curve.grid.size()}, logarithmic));
  const Vector ascending = positions(order);
  const auto [low, high] = logarithmic ? Reach(ascending.array().log().matrix()) : Reach(ascending);
  return logarithmic ? Range{std::exp(low), std::exp(high)} : Range{low, high};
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
  const bool logarithmic = IsImpedance(name);
  std::vector<const Curve*> curves;
  for (const Sample* sample : samples) {
    const absl::StatusOr<const Curve*> curve = FindCurve(*sample, name, alone);
    if (!curve.ok()) return Within(fmt::format("sample \"{}\"", sample->id), curve.status());
    curves.push_back(*curve);
    if (!AsVector((*curve)->grid.positions()).allFinite()) {
      return AboutSample(*sample, name, InvalidArgument("its grid is not finite"));
    }
  }
  const Curve& typical = MostTypical(curves);
  std::vector<double> used;
  std::ranges::copy_if(typical.grid.positions(), std::back_inserter(used),
                       [&](double position) { return filter.Passes(name, position); });
  std::ranges::sort(used);
  const size_t wanted = used.size();
  if (wanted < 2 && typical.grid.size() >= 2) {
    const auto [low, high] = std::ranges::minmax(typical.grid.positions());
    return InvalidArgument("the ranges leave {} points of {}, which runs from {:g} to {:g}", wanted,
                           CurveLabel(name), low, high);
  }

  std::string shortest;
  for (size_t i = 0; i < samples.size(); ++i) {
    if (i > 0 && curves[i]->grid == curves[i - 1]->grid) continue;
    const absl::StatusOr<Range> covered = Coverage(*curves[i], typical, logarithmic);
    if (!covered.ok()) return AboutSample(*samples[i], name, covered.status());
    if (std::erase_if(used, [&](double position) { return !Holds(*covered, position); }) > 0) {
      shortest = samples[i]->id;
    }
  }
  if (2 * used.size() < wanted || used.size() < 2) {
    return InvalidArgument(
        "the samples share only {} of the {} points of {}. Leave out short ones such as \"{}\", "
        "or keep only the range that they share.",
        used.size(), wanted, CurveLabel(name), shortest);
  }

  std::string note;
  if (used.size() < wanted) {
    note = fmt::format("{} is cut to {:g} to {:g}, as sample \"{}\" goes no further",
                       CurveLabel(name), used.front(), used.back(), shortest);
  }
  absl::StatusOr<Axis> axis =
      Axis::Create({name, typical.grid, Grid(std::move(used)), logarithmic, typical.units});
  if (!axis.ok()) return Within(CurveLabel(name), axis.status());
  return CommonAxis{*std::move(axis), note};
}

}  // namespace curvegp
