#include "curvegp/core/coupled/series_reader.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/match.h"
#include "curvegp/core/curves/layout.h"
#include "curvegp/core/curves/units.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// How far a gap may be from a whole number of steps, in steps. It is loose enough that months
// counted in days are evenly spaced.
constexpr double kLargestUnevenness = 0.2;
// Sums of squares of larger values could overflow.
constexpr double kLargestValue = 1e100;

absl::Status CheckCurve(const Curve& curve, const Units& units) {
  if (curve.grid.size() != curve.values.size()) {
    return InvalidArgument("it has {} values but {} times", curve.values.size(), curve.grid.size());
  }
  if (!(AsVector(curve.values).array().abs() <= kLargestValue).all()) {
    return InvalidArgument("a value is not finite, or too large. Leave missing values out.");
  }
  CURVEGP_ASSIGN_OR_RETURN(const UnitChange time, ChangeOfUnit(curve.units.axis, units.axis));
  CURVEGP_ASSIGN_OR_RETURN(const UnitChange value, ChangeOfUnit(curve.units.values, units.values));
  if (!time.identity() || !value.identity()) {
    return InvalidArgument("its units differ from those of the other sites");
  }
  return AscendingOrder(curve.grid.positions(), false).status();
}

// Returns each site's curve called `name`, or null for a site that lacks it.
absl::StatusOr<std::vector<const Curve*>> FindCurves(std::span<const Sample> sites,
                                                     const std::string& name) {
  const auto named = [&](const Curve& curve) { return absl::EqualsIgnoreCase(curve.name, name); };
  std::vector<const Curve*> curves(sites.size());
  Units units;
  for (size_t j = 0; j < sites.size(); ++j) {
    if (std::ranges::none_of(sites[j].curves, named)) continue;
    const absl::StatusOr<const Curve*> curve = FindCurve(sites[j], name, false);
    const absl::Status status = curve.ok() ? CheckCurve(**curve, units) : curve.status();
    CURVEGP_RETURN_IF_ERROR(Within(SiteLabel(sites[j].id) + ", " + CurveLabel(name), status));
    curves[j] = *curve;
    if (units.axis.empty()) units.axis = curves[j]->units.axis;
    if (units.values.empty()) units.values = curves[j]->units.values;
  }
  return curves;
}

std::vector<double> UnionOfGrids(const std::vector<const Curve*>& curves) {
  std::vector<double> times;
  const Grid* last = nullptr;
  for (const Curve* curve : curves) {
    if (curve == nullptr || (last != nullptr && *last == curve->grid)) continue;
    last = &curve->grid;
    times.insert(times.end(), last->positions().begin(), last->positions().end());
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

// Sets the times and the step. Times count as evenly spaced if every gap is a whole number of the
// median gap, and most steps have a value.
void SetTimeGrid(const std::vector<double>& seen, Series& series) {
  series.times = AsVector(seen);
  const Index count = series.times.size() - 1;
  const Eigen::ArrayXd gaps = series.times.tail(count) - series.times.head(count);
  std::vector<double> sorted = ToStdVector(gaps.matrix());
  std::ranges::sort(sorted);
  const Eigen::ArrayXd lengths = gaps / sorted[sorted.size() / 2];
  const Eigen::ArrayXd steps = lengths.round().max(1);
  if (!((lengths - steps).abs() <= kLargestUnevenness).all() || steps.mean() > 2) return;

  std::vector<double> times;
  for (Index i = 0; i < count; ++i) {
    for (int k = 0; k < steps[i]; ++k) times.push_back(seen[i] + k * gaps[i] / steps[i]);
  }
  times.push_back(seen.back());
  series.times = AsVector(times);
  series.step = gaps.sum() / steps.sum();
}

}  // namespace

absl::StatusOr<Series> ReadSeries(std::span<const Sample> sites, const std::string& name) {
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<const Curve*> curves, FindCurves(sites, name));
  const std::vector<double> seen = UnionOfGrids(curves);
  if (seen.empty()) return InvalidArgument("no site has {}", CurveLabel(name));
  if (std::ssize(seen) < kFewestSiteTimes) {
    return InvalidArgument("{} has {} times, but needs at least {}", CurveLabel(name), seen.size(),
                           kFewestSiteTimes);
  }
  Series series{.name = name};
  SetTimeGrid(seen, series);
  const Index most = std::min(kMaxSiteTimes, kMaxSiteCells / std::ssize(sites));
  if (series.times.size() > most) {
    return InvalidArgument("{} has {} times, and the limit for {} sites is {}. Thin or split them.",
                           CurveLabel(name), series.times.size(), sites.size(), most);
  }
  series.values.setConstant(series.times.size(), std::ssize(sites),
                            std::numeric_limits<double>::quiet_NaN());
  for (Index j = 0; j < std::ssize(curves); ++j) {
    for (size_t i = 0; curves[j] != nullptr && i < curves[j]->values.size(); ++i) {
      const auto time =
          std::lower_bound(series.times.begin(), series.times.end(), curves[j]->grid[i]);
      series.values(time - series.times.begin(), j) = curves[j]->values[i];
    }
  }
  return series;
}

std::string SiteLabel(const std::string& id) { return fmt::format("site \"{:.60}\"", id); }

}  // namespace curvegp
