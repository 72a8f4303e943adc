#include "curvegp/core/arc/arc_length.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "curvegp/core/arc/clock_fit.h"
#include "curvegp/core/arc/density.h"
#include "curvegp/core/arc/exact_speed.h"
#include "curvegp/core/arc/inverse.h"
#include "curvegp/core/arc/length_distribution.h"
#include "curvegp/core/arc/moments.h"
#include "curvegp/core/arc/nakagami_speed.h"
#include "curvegp/core/arc/polyline.h"
#include "curvegp/core/arc/query_check.h"
#include "curvegp/core/process/sigma_points.h"
#include "curvegp/core/process/time_fit.h"

namespace curvegp {
namespace arc {
namespace {

// What the clock's steps, a receiver's drift and corners between fixes leave uncertain, as a share
// of the length. It is of the size of the errors on simulated tracks: see docs/arc-length.md.
constexpr double kTrackDiscrepancy = 0.01;

// A kernel with a given value, a period or a trend is a statement about real time.
bool MayFitClock(const ArcLengthQuery& query) {
  for (const KernelProduct& product : query.model.kernel) {
    for (const KernelFactor& factor : product) {
      if (factor.variance || factor.lengthscale || factor.kind == KernelKind::kPeriodic ||
          factor.kind == KernelKind::kLinear || factor.kind == KernelKind::kPolynomial) {
        return false;
      }
    }
  }
  return query.path && !query.expected_length && query.model.drift_degree.value_or(0) == 0;
}

// The steps of one query. The process lives in the clock's time, which is real time unless the
// model has `moving_time`.
class Computation {
 public:
  Computation(const ArcLengthQuery& query, const Interval& range, const Cancelled& cancelled)
      : query_(query),
        cancelled_(cancelled),
        result_{.from = range.from, .to = range.to, .model = query.model} {}

  absl::StatusOr<ArcLength> Run() && {
    CURVEGP_RETURN_IF_ERROR(SetClock());
    CURVEGP_RETURN_IF_ERROR(ResolveOpenParameters());
    CURVEGP_ASSIGN_OR_RETURN(SlopeProcess process, Condition(result_.model));
    CURVEGP_RETURN_IF_ERROR(AddDensities(process));
    CURVEGP_RETURN_IF_ERROR(AddLengths(process));
    CURVEGP_RETURN_IF_ERROR(AddDistribution(process));
    CURVEGP_RETURN_IF_ERROR(AddEnergy(process));
    return std::move(result_);
  }

 private:
  absl::Status SetClock() {
    if (query_.model.moving_time || MayFitClock(query_)) {
      CURVEGP_ASSIGN_OR_RETURN(const auto clock, FitClock(query_.observations, cancelled_));
      if (clock) result_.model.moving_time = true;
      clock_ = clock.value_or(Clock());
    }
    observations_ = clock_.Retime(query_.observations);
    range_ = {clock_.Reading(result_.from), clock_.Reading(result_.to)};
    return absl::OkStatus();
  }

  // The process's own time, which starts at zero.
  double Elapsed(double time) const { return clock_.Reading(time) - range_.from; }

  absl::StatusOr<SlopeProcess> Condition(const TimeModel& model) const {
    CURVEGP_ASSIGN_OR_RETURN(
        SlopeProcess process,
        SlopeProcess::Create(model, observations_, query_.path, range_, cancelled_));
    CURVEGP_RETURN_IF_ERROR(CheckLengthscaleLimit(process));
    return process;
  }

  std::unique_ptr<Integrand> Speed(const SlopeProcess& process) const {
    if (query_.method == ArcLengthMethod::kNakagami) return std::make_unique<NakagamiSpeed>();
    return std::make_unique<ExactSpeed>(process.axes());
  }

  absl::StatusOr<double> MeanLengthOf(const TimeModel& model) const {
    CURVEGP_ASSIGN_OR_RETURN(const SlopeProcess process, Condition(model));
    return IntegrateMean(process, *Speed(process), cancelled_);
  }

  absl::Status ResolveOpenParameters() {
    TimeModel& model = result_.model;
    if (query_.expected_length) {
      CURVEGP_ASSIGN_OR_RETURN(
          model, SolveForLength(model, observations_, range_.width(), *query_.expected_length,
                                [&](const TimeModel& trial) { return MeanLengthOf(trial); }));
    } else if (!observations_.empty() && IsOpen(model, observations_)) {
      return Fit();
    }
    return absl::OkStatus();
  }

  // A fit takes errors that drift for movement, and corners between fixes for noise. The scatter in
  // the stops shows the noise as it is, so it overrules a fit that is far from it.
  absl::Status Fit() {
    TimeModel open = result_.model;
    const auto fit = [&] {
      sigma_point_models_.clear();
      return FitTimeModel(open, observations_, cancelled_, &sigma_point_models_);
    };
    CURVEGP_ASSIGN_OR_RETURN(result_.model, fit());
    result_.fitted = true;
    const std::optional<double> at_rest = clock_.VarianceInStops(query_.observations);
    if (!at_rest || std::ranges::count(OrdersWithOpenNoise(open, observations_), 0) == 0) {
      return absl::OkStatus();
    }
    const double ratio = *result_.model.noise_variance / *at_rest;
    if (ratio < 0.5 || ratio > 4) {
      open.noise_variance = at_rest;
      open.derivative_noise_variances = result_.model.derivative_noise_variances;
      CURVEGP_ASSIGN_OR_RETURN(result_.model, fit());
    }
    return absl::OkStatus();
  }

  // Integrates up to each of `stops`. Each variance is widened to the mean squared error over the
  // sigma-point models, so that it includes the uncertainty of the fit.
  absl::StatusOr<std::vector<Moments>> Integrate(const SlopeProcess& process,
                                                 const Integrand& integrand,
                                                 std::span<const double> stops) const {
    if (range_.width() == 0) return std::vector<Moments>(stops.size());
    CURVEGP_ASSIGN_OR_RETURN(const std::vector<Moments> best,
                             IntegrateMoments(process, integrand, stops, {}, cancelled_));
    // The sigma-point models only adjust the variance, so their errors need only be small compared
    // with the standard deviation.
    const double spread = std::sqrt(best.back().variance) / best.back().mean;
    const Tolerances loose{.mean = std::max(Tolerances().mean, 0.02 * spread), .variance = 0.02};
    std::vector<double> added(best.size());
    for (const TimeModel& alternative : sigma_point_models_) {
      CURVEGP_ASSIGN_OR_RETURN(SlopeProcess other, Condition(alternative));
      other.Scale(process.factor());
      CURVEGP_ASSIGN_OR_RETURN(const std::vector<Moments> moved,
                               IntegrateMoments(other, integrand, stops, loose, cancelled_));
      for (size_t i = 0; i < best.size(); ++i) {
        added[i] += kSigmaPointWeight * (std::pow(moved[i].mean - best[i].mean, 2) +
                                         moved[i].variance - best[i].variance);
      }
    }
    std::vector<Moments> widened = best;
    for (size_t i = 0; i < best.size(); ++i) widened[i].variance += std::max(added[i], 0.0);
    return widened;
  }

  absl::Status AddLengths(const SlopeProcess& process) {
    std::vector<double> ends = {process.duration()};
    for (const double time : query_.cumulative_times) ends.push_back(Elapsed(time));
    std::ranges::sort(ends);
    CURVEGP_ASSIGN_OR_RETURN(const auto moments, Integrate(process, *Speed(process), ends));
    std::vector<double> along_mean;
    if (!observations_.empty()) {
      CURVEGP_ASSIGN_OR_RETURN(
          along_mean, IntegrateAlongMean(process, ExactSpeed(process.axes()), ends, cancelled_));
      result_.length_of_mean = along_mean.back();
      result_.polyline_length =
          PolylineLength(query_.observations, query_.path, {result_.from, result_.to});
    }
    const auto up_to = [&](double time) {
      const Index i = std::ranges::lower_bound(ends, Elapsed(time)) - ends.begin();
      Moments length = moments[i];
      if (result_.fitted) length.variance += std::pow(Discrepancy(length.mean, along_mean[i]), 2);
      return length;
    };
    result_.length = up_to(result_.to);
    for (const double time : query_.cumulative_times) result_.cumulative.push_back(up_to(time));
    return absl::OkStatus();
  }

  // The standard deviation of the error that comes of a real curve's being no draw from the kernel.
  // Unlike noise, it does not average out along the curve. The length beyond that of the mean curve
  // rests on the kernel alone, so it may be wrong by its own size.
  double Discrepancy(double length, double along_mean) const {
    return std::abs(length - along_mean) +
           (result_.model.moving_time ? kTrackDiscrepancy * length : 0);
  }

  // Unlike the length, the energy depends on the clock: |f'|^2 dt = rate |df/ds|^2 ds, where s is
  // the reading. This leaves `process` scaled by the root of the rate.
  absl::Status AddEnergy(SlopeProcess& process) {
    if (!query_.energy) return absl::OkStatus();
    std::vector<double> stops;
    for (const double reading : clock_.breaks()) {
      if (reading > range_.from && reading < range_.to) stops.push_back(reading - range_.from);
    }
    stops.push_back(process.duration());
    if (result_.model.moving_time) {
      process.Scale([this](double s) { return std::sqrt(clock_.RateAtReading(range_.from + s)); });
    }
    CURVEGP_ASSIGN_OR_RETURN(const auto energy, Integrate(process, SquaredSlope(), stops));
    result_.energy = energy.back();
    return absl::OkStatus();
  }

  absl::Status AddDistribution(const SlopeProcess& process) {
    std::vector<double> levels = query_.quantile_levels;
    if (levels.empty() && result_.fitted) levels = {0.025, 0.5, 0.975};
    if (levels.empty() && query_.thresholds.empty()) return absl::OkStatus();
    CURVEGP_ASSIGN_OR_RETURN(const LengthDistribution distribution,
                             LengthDistribution::Sample(process, result_.length, cancelled_));
    for (const double level : levels) result_.quantiles.push_back(distribution.Quantile(level));
    for (const double threshold : query_.thresholds) {
      result_.exceedances.push_back(distribution.Exceedance(threshold));
    }
    return absl::OkStatus();
  }

  absl::Status AddDensities(const SlopeProcess& process) {
    if (!query_.density_time) return absl::OkStatus();
    const double time = Elapsed(*query_.density_time);
    const double rate = clock_.Rate(*query_.density_time);
    Slope slope = process.Slopes(process.At(ArrayX::Constant(1, time))).front();
    if (rate == 0 || (slope.variance <= 100 * process.RoundingError({time, time}).variance).all()) {
      return InvalidArgument("the speed at t = {} is certain, so it has no density",
                             *query_.density_time);
    }
    slope.mean *= rate;
    slope.variance *= rate * rate;
    for (const double speed : query_.density_speeds) {
      result_.densities.push_back(query_.method == ArcLengthMethod::kExact
                                      ? SpeedDensity(slope, speed)
                                      : ArcLengthItem{speed, NakagamiSpeed::Density(slope, speed)});
    }
    return absl::OkStatus();
  }

  const ArcLengthQuery& query_;
  const Cancelled& cancelled_;
  ArcLength result_;
  Clock clock_;
  // The query's observations and interval, by the clock.
  std::vector<Observation> observations_;
  Interval range_;
  // The models at the sigma points of the hyperparameters' posterior. Empty unless they were
  // fitted.
  std::vector<TimeModel> sigma_point_models_;
};

bool IsFinite(const ArcLength& result) {
  double sum = result.polyline_length.value_or(0) + result.length_of_mean.value_or(0);
  for (const Moments& moments : {result.length, result.energy.value_or(Moments())}) {
    sum += moments.mean + moments.variance + moments.mean_error + moments.variance_error;
  }
  for (const auto* items : {&result.quantiles, &result.exceedances, &result.densities}) {
    for (const ArcLengthItem& item : *items) sum += item.value + item.error;
  }
  return std::isfinite(sum);
}

}  // namespace
}  // namespace arc

absl::StatusOr<ArcLength> ComputeArcLength(const ArcLengthQuery& query,
                                           const Cancelled& cancelled) {
  CURVEGP_ASSIGN_OR_RETURN(const Interval range, arc::CheckQuery(query));
  CURVEGP_ASSIGN_OR_RETURN(ArcLength result, arc::Computation(query, range, cancelled).Run());
  if (arc::IsFinite(result)) return result;
  return InvalidArgument("the answer overflows. Rescale the times or the values.");
}

}  // namespace curvegp
