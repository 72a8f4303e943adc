#include "curvegp/core/arc/arc_length.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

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

// The steps of one query.
class Computation {
 public:
  Computation(const ArcLengthQuery& query, const Interval& range, const Cancelled& cancelled)
      : query_(query), range_(range), cancelled_(cancelled) {
    result_.from = range.from;
    result_.to = range.to;
  }

  absl::StatusOr<ArcLength> Run() && {
    CURVEGP_RETURN_IF_ERROR(ResolveOpenParameters());
    CURVEGP_ASSIGN_OR_RETURN(const SlopeProcess process, Condition(result_.model));
    CURVEGP_RETURN_IF_ERROR(AddDensities(process));
    CURVEGP_RETURN_IF_ERROR(AddMoments(process));
    CURVEGP_RETURN_IF_ERROR(AddNaiveLengths(process));
    CURVEGP_RETURN_IF_ERROR(AddDistribution(process));
    if (query_.energy) {
      CURVEGP_ASSIGN_OR_RETURN(const auto energy,
                               Integrate(process, SquaredSlope(), std::array{process.duration()}));
      result_.energy = energy.back();
    }
    return std::move(result_);
  }

 private:
  absl::StatusOr<SlopeProcess> Condition(const TimeModel& model) const {
    CURVEGP_ASSIGN_OR_RETURN(
        SlopeProcess process,
        SlopeProcess::Create(model, query_.observations, query_.path, range_, cancelled_));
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
    TimeModel& model = result_.model = query_.model;
    if (query_.expected_length) {
      CURVEGP_ASSIGN_OR_RETURN(
          model, SolveForLength(model, query_.observations, range_.width(), *query_.expected_length,
                                [&](const TimeModel& trial) { return MeanLengthOf(trial); }));
    } else if (!query_.observations.empty() && IsOpen(model, query_.observations)) {
      // A track's length must not depend on where its coordinates have their zero.
      const bool has_values = std::ranges::any_of(
          query_.observations, [](const Observation& row) { return row.order == 0; });
      if (!model.drift_degree && has_values) model.drift_degree = 0;
      CURVEGP_ASSIGN_OR_RETURN(
          model, FitTimeModel(model, query_.observations, cancelled_, &sigma_point_models_));
      result_.fitted = true;
    }
    return absl::OkStatus();
  }

  // Integrates up to each of `stops`. Each variance is widened to the mean squared error over the
  // sigma-point models, so that it includes the uncertainty of the fit.
  absl::StatusOr<std::vector<Moments>> Integrate(const SlopeProcess& process,
                                                 const Integrand& integrand,
                                                 std::span<const double> stops) const {
    CURVEGP_ASSIGN_OR_RETURN(const std::vector<Moments> best,
                             IntegrateMoments(process, integrand, stops, {}, cancelled_));
    // The sigma-point models only adjust the variance, so their errors need only be small compared
    // with the standard deviation.
    const double spread = std::sqrt(best.back().variance) / best.back().mean;
    const Tolerances loose{.mean = std::max(Tolerances().mean, 0.02 * spread), .variance = 0.02};
    std::vector<double> added(best.size());
    for (const TimeModel& alternative : sigma_point_models_) {
      CURVEGP_ASSIGN_OR_RETURN(const SlopeProcess other, Condition(alternative));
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

  absl::Status AddMoments(const SlopeProcess& process) {
    std::vector<double> stops = {process.duration()};
    for (const double time : query_.cumulative_times) stops.push_back(time - range_.from);
    std::ranges::sort(stops);
    CURVEGP_ASSIGN_OR_RETURN(const auto moments, Integrate(process, *Speed(process), stops));
    result_.length = moments.back();
    for (const double time : query_.cumulative_times) {
      result_.cumulative.push_back(
          moments[std::ranges::lower_bound(stops, time - range_.from) - stops.begin()]);
    }
    return absl::OkStatus();
  }

  absl::Status AddNaiveLengths(const SlopeProcess& process) {
    if (query_.observations.empty()) return absl::OkStatus();
    result_.polyline_length = PolylineLength(query_.observations, query_.path, range_);
    CURVEGP_ASSIGN_OR_RETURN(result_.length_of_mean,
                             IntegrateAlongMean(process, ExactSpeed(process.axes()), cancelled_));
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
    const double time = *query_.density_time - range_.from;
    const Slope slope = process.Slopes(process.At(ArrayX::Constant(1, time))).front();
    if ((slope.variance <= 100 * process.RoundingError({time, time}).variance).all()) {
      return InvalidArgument("the speed at t = {} is certain, so it has no density",
                             *query_.density_time);
    }
    for (const double speed : query_.density_speeds) {
      result_.densities.push_back(query_.method == ArcLengthMethod::kExact
                                      ? SpeedDensity(slope, speed)
                                      : ArcLengthItem{speed, NakagamiSpeed::Density(slope, speed)});
    }
    return absl::OkStatus();
  }

  const ArcLengthQuery& query_;
  const Interval range_;
  const Cancelled& cancelled_;
  ArcLength result_;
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
