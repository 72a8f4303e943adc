#include "curvegp/core/arc/refinement.h"

#include <numeric>

namespace curvegp::arc {

IntegralEstimate ApplyKronrod(const Interval& range, const ArrayX& values) {
  const double kronrod = range.width() * (Kronrod15().weights * values).sum();
  const double gauss = range.width() * (EmbeddedGauss7().weights * values).sum();
  return {.value = kronrod, .error = std::abs(kronrod - gauss)};
}

std::span<const double> KnotsInside(std::span<const double> knots, const Interval& range) {
  const auto first = std::ranges::upper_bound(knots, range.from);
  return {first, std::lower_bound(first, knots.end(), range.to)};
}

absl::StatusOr<std::vector<size_t>> Refiner::PanelsToSplit(
    std::span<const IntegralEstimate> estimates) {
  IntegralEstimate total;
  for (const IntegralEstimate& estimate : estimates) total += estimate;
  if (!std::isfinite(total.value + total.error + total.rounding)) {
    return InvalidArgument("the answer overflows. Rescale the times or the values.");
  }
  if (total.error < best_error_ / 2) {
    best_error_ = total.error;
    panels_at_best_ = estimates.size();
  }
  const double allowed = tolerance_ * std::abs(total.value) + total.rounding;
  // An error that this much splitting fails to halve is noise. The limit allows one split for each
  // knot, because a knot inside a panel causes real error.
  const bool stalled = estimates.size() > 3 * panels_at_best_ + knots_.size() + 64;
  if (total.error <= allowed || stalled) return std::vector<size_t>();

  std::vector<size_t> order(estimates.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](size_t i) { return estimates[i].error; });
  size_t count = 0;
  for (double rest = total.error; rest > 0.75 * allowed && count < order.size(); ++count) {
    rest -= estimates[order[count]].error;
  }
  order.resize(count);
  if (estimates.size() + count <= most_panels_) return order;
  return InvalidArgument(
      "the curve has more detail than {} quadrature panels can resolve. Take a shorter interval.",
      most_panels_);
}

void Refiner::Split(const Interval& range, std::vector<Interval>& halves) const {
  const double middle = std::midpoint(range.from, range.to);
  const std::span<const double> knots = KnotsInside(knots_, range);
  const double cut = knots.empty() ? middle : std::ranges::min(knots, {}, [&](double knot) {
    return std::abs(knot - middle);
  });
  halves.push_back({range.from, cut});
  halves.push_back({cut, range.to});
}

}  // namespace curvegp::arc
