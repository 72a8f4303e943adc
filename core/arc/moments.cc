#include "curvegp/core/arc/moments.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "curvegp/core/arc/panel.h"
#include "curvegp/core/arc/panel_grid.h"

namespace curvegp::arc {
namespace {

// The relative error of the integrands themselves.
constexpr double kMeanFloor = 2e-8;
constexpr double kVarianceFloor = 1e-6;
constexpr size_t kMostPanels = 8'000;
constexpr size_t kMostPieces = 2'000'000;

// So many knots all end a panel from the start.
constexpr size_t kFewKnots = 20;

// Dense, noisy observations leave many slight kinks, most of which can stay inside panels.
bool HasManySlightKnots(const SlopeProcess& process) {
  return process.knots().size() > process.sharp_knots().size() + kFewKnots;
}

// At most two length scales wide, which is often fine enough already.
std::vector<Interval> FirstPanels(const SlopeProcess& process, std::span<const double> stops) {
  std::vector<double> breaks(stops.begin(), stops.end());
  breaks.insert(breaks.end(), process.sharp_knots().begin(), process.sharp_knots().end());
  const size_t stride = HasManySlightKnots(process) ? process.knots().size() / kFewKnots + 1 : 1;
  for (size_t i = stride - 1; i < process.knots().size(); i += stride) {
    breaks.push_back(process.knots()[i]);
  }
  std::ranges::sort(breaks);
  return Cover({0, process.duration()}, breaks, 2 * process.scale());
}

// A panel of a single integral.
struct Piece {
  Interval range;
  Estimate estimate;
  // Of the integrand times the time.
  double first_moment = 0;
};

absl::StatusOr<std::vector<Piece>> IntegratePieces(
    const SlopeProcess& process, std::span<const double> stops,
    const std::function<Piece(const Interval&)>& integrate, const Cancelled& cancelled) {
  const auto make = [&](std::span<const Interval> ranges) -> absl::StatusOr<std::vector<Piece>> {
    std::vector<Piece> pieces;
    for (const Interval& range : ranges) {
      CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
      pieces.push_back(integrate(range));
    }
    return pieces;
  };
  const auto assess = [](std::span<const Piece> pieces) -> absl::StatusOr<std::vector<Estimate>> {
    std::vector<Estimate> estimates;
    for (const Piece& piece : pieces) estimates.push_back(piece.estimate);
    return estimates;
  };
  CURVEGP_ASSIGN_OR_RETURN(std::vector<Piece> pieces, make(FirstPanels(process, stops)));
  CURVEGP_RETURN_IF_ERROR(
      Refiner(Tolerances().mean, process.knots(), kMostPieces).Refine(pieces, make, assess));
  return pieces;
}

absl::StatusOr<double> IntegrateSlopes(
    const SlopeProcess& process, const Integrand& integrand,
    const std::function<std::vector<Slope>(const ArrayX&)>& slopes, const Cancelled& cancelled) {
  if (process.stationary()) {
    return process.duration() * integrand.At(slopes(ArrayX::Zero(1))[0]).mean;
  }
  const auto integrate = [&](const Interval& range) {
    const std::vector<Marginal> marginals =
        Marginals(integrand, slopes(Kronrod15().NodesIn(range)));
    return Piece{range, MeanOver(process, integrand, range, marginals)};
  };
  CURVEGP_ASSIGN_OR_RETURN(const auto pieces, IntegratePieces(process, {}, integrate, cancelled));
  double sum = 0;
  for (const Piece& piece : pieces) sum += piece.estimate.value;
  return sum;
}

Moments ToMoments(const SlopeProcess& process, const Estimate& mean, const Estimate& variance) {
  const double value = std::max(variance.value, 0.0);
  const double conditioning = process.variance_rounding();
  return {.mean = mean.value,
          .variance = value,
          .mean_error = mean.error + mean.rounding + kMeanFloor * mean.value +
                        conditioning * std::sqrt(value),
          .variance_error =
              variance.error + variance.rounding + (kVarianceFloor + conditioning) * value};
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
    return Piece{range, ApplyKronrod(range, values),
                 ApplyKronrod(range, values * later.sites.times).value};
  };
  CURVEGP_ASSIGN_OR_RETURN(const auto pieces,
                           IntegratePieces(process, stops, integrate, cancelled));

  std::vector<Moments> moments;
  Estimate sum;
  double first_moment = 0;
  auto piece = pieces.begin();
  for (const double stop : stops) {
    for (; piece != pieces.end() && piece->range.to <= stop; ++piece) {
      sum += piece->estimate;
      first_moment += piece->first_moment;
    }
    moments.push_back(ToMoments(process, {stop * marginal.mean},
                                {2 * (stop * sum.value - first_moment), 2 * stop * sum.error}));
  }
  return moments;
}

}  // namespace

absl::Status CheckWork(const SlopeProcess& process) {
  const double lengthscales = process.duration() / process.scale();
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
  CURVEGP_RETURN_IF_ERROR(grid.Cover(FirstPanels(process, stops)));
  const auto refiner = [&](double tolerance) {
    return Refiner(tolerance, process.knots(), kMostPanels);
  };
  // The mean goes first, to find the curve's features. Slight kinks make its last digits take more
  // panels than the variance needs, whose cost is their number squared, so those digits come last.
  const double first = HasManySlightKnots(process) ? 5e-5 : 0;
  CURVEGP_RETURN_IF_ERROR(grid.RefineMean(refiner(std::max(tolerances.mean, first))));
  // Smaller panels cannot repair what the conditioning has lost.
  const double lost = std::min(0.1 * process.variance_rounding(), 0.01);
  CURVEGP_RETURN_IF_ERROR(grid.RefineVariance(refiner(std::max(tolerances.variance, lost))));
  const std::vector<Estimate> variances = grid.VariancesUpTo(stops);
  CURVEGP_RETURN_IF_ERROR(grid.RefineMean(refiner(tolerances.mean)));
  const std::vector<Estimate> means = grid.MeansUpTo(stops);

  std::vector<Moments> moments;
  for (size_t i = 0; i < stops.size(); ++i) {
    moments.push_back(ToMoments(process, means[i], variances[i]));
  }
  return moments;
}

absl::StatusOr<double> IntegrateMean(const SlopeProcess& process, const Integrand& integrand,
                                     const Cancelled& cancelled) {
  return IntegrateSlopes(
      process, integrand, [&](const ArrayX& times) { return process.Slopes(process.At(times)); },
      cancelled);
}

absl::StatusOr<double> IntegrateAlongMean(const SlopeProcess& process, const Integrand& integrand,
                                          const Cancelled& cancelled) {
  return IntegrateSlopes(
      process, integrand, [&](const ArrayX& times) { return process.MeanSlopes(times); },
      cancelled);
}

}  // namespace curvegp::arc
