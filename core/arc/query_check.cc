#include "curvegp/core/arc/query_check.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "curvegp/core/status.h"

namespace curvegp::arc {
namespace {

absl::StatusOr<Interval> Range(const ArcLengthQuery& query) {
  if (query.observations.empty() && !(query.from && query.to)) {
    return InvalidArgument("without observations, the interval needs both its ends: from and to");
  }
  const auto [first, last] =
      std::ranges::minmax_element(query.observations, {}, &Observation::time);
  const Interval range{query.from ? *query.from : first->time, query.to ? *query.to : last->time};
  if (std::isfinite(range.width()) && range.width() > 0) return range;
  return InvalidArgument("the interval from {} to {} needs finite ends, the lower first",
                         range.from, range.to);
}

template <typename Allowed>
absl::Status CheckList(std::span<const double> list, std::string_view name, std::string_view rule,
                       Allowed allowed) {
  if (list.size() > kMaxArcLengthItems) {
    return InvalidArgument("{} {}s are more than the limit of {}", list.size(), name,
                           kMaxArcLengthItems);
  }
  const auto bad = std::ranges::find_if_not(list, allowed);
  if (bad == list.end()) return absl::OkStatus();
  return InvalidArgument("the {} {} must be {}", name, *bad, rule);
}

absl::Status CheckLists(const ArcLengthQuery& query, const Interval& range) {
  const auto finite = [](double value) { return std::isfinite(value); };
  CURVEGP_RETURN_IF_ERROR(CheckList(query.quantile_levels, "quantile level",
                                    "between 0 and 1, such as 0.975",
                                    [](double level) { return level > 0 && level < 1; }));
  CURVEGP_RETURN_IF_ERROR(CheckList(query.thresholds, "threshold", "finite", finite));
  CURVEGP_RETURN_IF_ERROR(CheckList(query.density_speeds, "speed", "finite", finite));
  if (query.density_speeds.empty() == query.density_time.has_value() ||
      !finite(query.density_time.value_or(0))) {
    return InvalidArgument("a density needs both a finite time and some speeds");
  }
  return CheckList(query.cumulative_times, "cumulative time",
                   fmt::format("in the interval from {} to {}", range.from, range.to),
                   [&](double time) { return time >= range.from && time <= range.to; });
}

}  // namespace

absl::StatusOr<Interval> CheckQuery(const ArcLengthQuery& query) {
  if (Smoothness(query.model.kernel) == 0) {
    return InvalidArgument(
        "paths of the matern12 kernel are nowhere differentiable, so they have no finite length. "
        "Use matern32 or a smoother kernel.");
  }
  if (query.model.moving_time && !query.path) {
    return InvalidArgument("moving time is for a path: a graph grows even while its values rest");
  }
  CURVEGP_RETURN_IF_ERROR(Validate(query.model, query.observations));
  CURVEGP_ASSIGN_OR_RETURN(const Interval range, Range(query));
  CURVEGP_RETURN_IF_ERROR(CheckLists(query, range));
  return range;
}

}  // namespace curvegp::arc
