#include "curvegp/core/arc/moments.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "curvegp/core/arc/panel.h"
#include "curvegp/core/arc/panel_grid.h"

namespace curvegp::arc {
namespace {

// The relative errors of an integrand's own mean and covariance, which no quadrature can remove.
constexpr double kIntegrandMeanError = 2e-8;
constexpr double kIntegrandVarianceError = 1e-6;
constexpr size_t kMaxGridPanels = 8'000;
constexpr size_t kMaxScalarPanels = 2'000'000;

// If there are no more weak knots than this, every knot ends one of the initial panels.
constexpr size_t kFewKnots = 20;

// A knot is weak if its kink is not a sharp one. Dense, noisy observations leave many, most of
// which can stay inside panels.
bool HasManyWeakKnots(const SlopeProcess& process) {
  return process.knots().size() > process.sharp_knots().size() + kFewKnots;
}

// The initial panels are at most two length scales wide, which is often fine enough already.
std::vector<Interval> InitialPanels(const SlopeProcess& process, std::span<const double> stops) {
  std::vector<double> breaks(stops.begin(), stops.end());
  breaks.insert(breaks.end(), process.sharp_knots().begin(), process.sharp_knots().end());
  const size_t stride = HasManyWeakKnots(process) ? process.knots().size() / kFewKnots + 1 : 1;
  for (size_t i = stride - 1; i < process.knots().size(); i += stride) {
    breaks.push_back(process.knots()[i]);
  }
  std::ranges::sort(breaks);
  return SplitIntoPanels({0, process.duration()}, breaks, 2 * process.shortest_lengthscale());
}

// A panel of a one-dimensional integral, which needs no covariances with other panels.
struct ScalarPanel {
  Interval range;
  IntegralEstimate estimate;
  // The integral over the panel of the integrand times the time.
  double first_moment = 0;
};

absl::StatusOr<std::vector<ScalarPanel>> IntegrateAdaptively(
    const SlopeProcess& process, std::span<const double> stops,
    const std::function<ScalarPanel(const Interval&)>& integrate, const Cancelled& cancelled) {
  const auto make_panels =
      [&](std::span<const Interval> ranges) -> absl::StatusOr<std::vector<ScalarPanel>> {
    std::vector<ScalarPanel> panels;
    for (const Interval& range : ranges) {
      CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
      panels.push_back(integrate(range));
    }
    return panels;
  };
  const auto estimate_panels =
      [](std::span<const ScalarPanel> panels) -> absl::StatusOr<std::vector<IntegralEstimate>> {
    std::vector<IntegralEstimate> estimates;
    for (const ScalarPanel& panel : panels) estimates.push_back(panel.estimate);
    return estimates;
  };
  CURVEGP_ASSIGN_OR_RETURN(std::vector<ScalarPanel> panels,
                           make_panels(InitialPanels(process, stops)));
  CURVEGP_RETURN_IF_ERROR(Refiner(Tolerances().mean, process.knots(), kMaxScalarPanels)
                              .Refine(panels, make_panels, estimate_panels));
  return panels;
}

absl::StatusOr<std::vector<double>> IntegrateSlopes(
    const SlopeProcess& process, const Integrand& integrand, std::span<const double> stops,
    const std::function<std::vector<Slope>(const ArrayX&)>& slopes, const Cancelled& cancelled) {
  std::vector<double> sums;
  if (process.stationary()) {
    const double mean = integrand.At(slopes(ArrayX::Zero(1))[0]).mean;
    for (const double stop : stops) sums.push_back(stop * mean);
    return sums;
  }
  const auto integrate = [&](const Interval& range) {
    const std::vector<Marginal> marginals =
        Marginals(integrand, slopes(Kronrod15().NodesIn(range)));
    return ScalarPanel{range, IntegratePanelMean(process, integrand, range, marginals)};
  };
  CURVEGP_ASSIGN_OR_RETURN(const auto panels,
                           IntegrateAdaptively(process, stops, integrate, cancelled));
  double sum = 0;
  auto panel = panels.begin();
  for (const double stop : stops) {
    for (; panel != panels.end() && panel->range.to <= stop; ++panel) sum += panel->estimate.value;
    sums.push_back(sum);
  }
  return sums;
}

Moments ToMoments(const SlopeProcess& process, const IntegralEstimate& mean,
                  const IntegralEstimate& variance) {
  const double value = std::max(variance.value, 0.0);
  const double conditioning = process.relative_variance_error();
  return {.mean = mean.value,
          .variance = value,
          .mean_error = mean.error + mean.rounding + kIntegrandMeanError * mean.value +
                        conditioning * std::sqrt(value),
          .variance_error = variance.error + variance.rounding +
                            (kIntegrandVarianceError + conditioning) * value};
}

// With C the covariance at a lag, the variance up to T is 2 * integral of (T - lag) C(lag).
absl::StatusOr<std::vector<Moments>> StationaryMoments(const SlopeProcess& process,
                                                       const Integrand& integrand,
                                                       std::span<const double> stops,
                                                       const Cancelled& cancelled) {
  const SlopeSample start = process.At(ArrayX::Zero(1));
  const Marginal marginal = integrand.At(process.Slopes(start).front());
  const auto integrate = [&](const Interval& range) {
    const SlopeSample later = process.At(Kronrod15().NodesIn(range));
    const std::vector<Matrix> slopes = process.Covariances(later, start);
    const ArrayX values = ArrayX::NullaryExpr(kKronrodNodes, [&](Index i) {
      return integrand.Covariance(
          marginal, marginal,
          AxisArray::NullaryExpr(process.axes(), [&](Index k) { return slopes[k](i, 0); }));
    });
    return ScalarPanel{range, ApplyKronrod(range, values),
                       ApplyKronrod(range, values * later.points.times).value};
  };
  CURVEGP_ASSIGN_OR_RETURN(const auto panels,
                           IntegrateAdaptively(process, stops, integrate, cancelled));

  std::vector<Moments> moments;
  IntegralEstimate sum;
  double first_moment = 0;
  auto panel = panels.begin();
  for (const double stop : stops) {
    for (; panel != panels.end() && panel->range.to <= stop; ++panel) {
      sum += panel->estimate;
      first_moment += panel->first_moment;
    }
    moments.push_back(ToMoments(process, {stop * marginal.mean},
                                {2 * (stop * sum.value - first_moment), 2 * stop * sum.error}));
  }
  return moments;
}

}  // namespace

absl::Status CheckLengthscaleLimit(const SlopeProcess& process) {
  const double lengthscales = process.duration() / process.shortest_lengthscale();
  const double limit = process.stationary()
                           ? kMaxPriorLengthscales
                           : kMaxLengthscales / std::max(1.0, process.axes() / 3.0);
  if (lengthscales <= limit) return absl::OkStatus();
  return InvalidArgument(
      "the interval spans {:.6g} length scales, more than the limit of {:.0f}. Take a shorter one.",
      lengthscales, limit);
}

absl::StatusOr<std::vector<Moments>> IntegrateMoments(const SlopeProcess& process,
                                                      const Integrand& integrand,
                                                      std::span<const double> stops,
                                                      const Tolerances& tolerances,
                                                      const Cancelled& cancelled) {
  if (process.stationary()) return StationaryMoments(process, integrand, stops, cancelled);

  PanelGrid grid(process, integrand, cancelled);
  CURVEGP_RETURN_IF_ERROR(grid.Initialize(InitialPanels(process, stops)));
  const auto refiner = [&](double tolerance) {
    return Refiner(tolerance, process.knots(), kMaxGridPanels);
  };
  // The mean is refined first, to find the curve's features. With many weak knots, its last digits
  // take more panels than the variance needs. The variance costs the square of the number of
  // panels, so those digits are left until after it.
  const double first = HasManyWeakKnots(process) ? 5e-5 : 0;
  CURVEGP_RETURN_IF_ERROR(grid.RefineMean(refiner(std::max(tolerances.mean, first))));
  // Smaller panels cannot recover accuracy that was lost to rounding in the posterior.
  const double lost = std::min(0.1 * process.relative_variance_error(), 0.01);
  CURVEGP_RETURN_IF_ERROR(grid.RefineVariance(refiner(std::max(tolerances.variance, lost))));
  const std::vector<IntegralEstimate> variances = grid.VariancesUpTo(stops);
  CURVEGP_RETURN_IF_ERROR(grid.RefineMean(refiner(tolerances.mean)));
  const std::vector<IntegralEstimate> means = grid.MeansUpTo(stops);

  std::vector<Moments> moments;
  for (size_t i = 0; i < stops.size(); ++i) {
    moments.push_back(ToMoments(process, means[i], variances[i]));
  }
  return moments;
}

absl::StatusOr<double> IntegrateMean(const SlopeProcess& process, const Integrand& integrand,
                                     const Cancelled& cancelled) {
  const auto slopes = [&](const ArrayX& times) { return process.Slopes(process.At(times)); };
  CURVEGP_ASSIGN_OR_RETURN(
      const std::vector<double> sums,
      IntegrateSlopes(process, integrand, std::array{process.duration()}, slopes, cancelled));
  return sums.back();
}

absl::StatusOr<std::vector<double>> IntegrateAlongMean(const SlopeProcess& process,
                                                       const Integrand& integrand,
                                                       std::span<const double> stops,
                                                       const Cancelled& cancelled) {
  return IntegrateSlopes(
      process, integrand, stops, [&](const ArrayX& times) { return process.MeanSlopes(times); },
      cancelled);
}

}  // namespace curvegp::arc
