#include "curvegp/core/coupled/site_prediction.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "boost/math/special_functions/erf.hpp"
#include "curvegp/core/coupled/dynamics.h"
#include "curvegp/core/coupled/extrapolation.h"
#include "curvegp/core/curves/axis.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

absl::Status CheckHorizon(const Series& series, Index horizon) {
  if (horizon < 0 || horizon > series.times.size()) {
    return InvalidArgument("a forecast of {} may have from 1 to {} steps, as many as it has times",
                           CurveLabel(series.name), series.times.size());
  }
  if (horizon == 0 || series.step > 0) return absl::OkStatus();
  return InvalidArgument("a forecast needs evenly spaced times, which {} lacks",
                         CurveLabel(series.name));
}

// The lowest value that a process can take. That is zero if none of its values is negative, though
// its Gaussian bands would have put many there. A temperature that is merely warm has no floor.
double Floor(const Series& series, const CurveBands& smoothed) {
  constexpr double kConvincingCount = 10;
  if ((series.values.array() < 0).any()) return -HUGE_VAL;
  const Indices sites = series.RecordedSites();
  double expected = 0;
  for (Index j = 0; j < std::ssize(sites); ++j) {
    for (Index t = 0; t < series.times.size(); ++t) {
      if (std::isnan(series.values(t, sites[j]))) continue;
      expected += std::erfc(smoothed.mean(t, j) / std::sqrt(2 * smoothed.variance(t, j))) / 2;
    }
    if (expected > kConvincingCount) return 0;
  }
  return -HUGE_VAL;
}

// Picks the wanted values out of bands.
class Collector {
 public:
  Collector(const Network& network, const SitePredictionOptions& options, double critical_value,
            const std::array<CurveBands, 2>& smoothed)
      : network_(network),
        options_(options),
        critical_value_(critical_value),
        floors_{Floor(network.series[0], smoothed[0]), Floor(network.series[1], smoothed[1])} {}

  // `reasons` is empty, or has an entry for each site.
  void Add(int process, const Indices& sites, std::optional<SiteMethod> method,
           const CurveBands& bands, std::span<const std::string> reasons = {}) {
    const Series& series = network_.series[process];
    const Index past = series.times.size();
    const Vector times = Vector::NullaryExpr(bands.mean.rows(), [&](Index t) {
      return t < past ? series.times[t]
                      : series.times[past - 1] + series.step * static_cast<double>(t - past + 1);
    });
    for (Index j = 0; j < std::ssize(sites); ++j) {
      Indices rows = FirstIndices(times.size());
      std::erase_if(rows, [&](Index t) {
        return t < past &&
               !(std::isnan(series.values(t, sites[j])) ? options_.missing : options_.observed);
      });
      if (rows.empty()) continue;
      const Vector mean = bands.mean(rows, j);
      const Vector stddev = bands.variance(rows, j).cwiseSqrt();
      const auto at = [&](double z) -> Vector {
        return (mean + z * stddev).cwiseMax(floors_[process]);
      };
      curves_.push_back({sites[j], process, method, times(rows), at(0), stddev,
                         at(-critical_value_), at(critical_value_),
                         reasons.empty() ? "" : reasons[j]});
    }
  }

  std::vector<SiteCurve> Sorted() && {
    std::ranges::sort(curves_, {}, [](const SiteCurve& c) { return std::pair(c.site, c.process); });
    return std::move(curves_);
  }

 private:
  const Network& network_;
  const SitePredictionOptions& options_;
  const double critical_value_;
  const std::array<double, 2> floors_;
  std::vector<SiteCurve> curves_;
};

// For each time, the variance of the filled values, averaged over the recorded sites. An observed
// value counts as zero.
Vector GapVariances(const Series& series, const CurveBands& smoothed) {
  const Matrix values = series.values(Eigen::indexing::all, series.RecordedSites());
  return values.array()
      .isNaN()
      .select(smoothed.variance.topRows(values.rows()), 0)
      .rowwise()
      .mean();
}

absl::Status AddUnrecorded(const Network& network, const std::array<CurveBands, 2>& smoothed,
                           Collector& collector, const Cancelled& cancelled) {
  const FilledNetwork filled(network, smoothed);
  for (const int p : {0, 1}) {
    const Indices lacking =
        SetDifference(FirstIndices(std::ssize(network.ids)), network.series[p].RecordedSites());
    const Indices accompanied = SetIntersection(lacking, network.series[1 - p].RecordedSites());
    for (const auto& [sites, method] :
         {std::pair(SetDifference(lacking, accompanied), SiteMethod::kCurves),
          std::pair(accompanied, SiteMethod::kCoupled)}) {
      CURVEGP_ASSIGN_OR_RETURN(const CurveBands bands, filled.Krige(p, sites, method, cancelled));
      collector.Add(p, sites, method, bands,
                    ExtrapolationReasons(filled.network, p, sites, bands.mean));
    }
  }
  return absl::OkStatus();
}

}  // namespace

FilledNetwork::FilledNetwork(Network gappy, const std::array<CurveBands, 2>& smoothed)
    : network(std::move(gappy)) {
  for (const int p : {0, 1}) {
    gap_variances[p] = GapVariances(network.series[p], smoothed[p]);
    FillGaps(smoothed[p], network.series[p]);
  }
}

absl::StatusOr<CurveBands> FilledNetwork::Krige(int process, const Indices& sites,
                                                SiteMethod method,
                                                const Cancelled& cancelled) const {
  CURVEGP_ASSIGN_OR_RETURN(CurveBands bands,
                           KrigeSites(network, process, sites, method, cancelled));
  // The nearest site's curve has no band.
  if (bands.variance.size() > 0 && gap_variances[process].size() > 0) {
    bands.variance.colwise() += gap_variances[process];
  }
  return bands;
}

absl::StatusOr<std::vector<SiteCurve>> PredictSites(const Network& network,
                                                    const SitePredictionOptions& options,
                                                    const Cancelled& cancelled) {
  CURVEGP_ASSIGN_OR_RETURN(const double critical_value, NormalCriticalValue(options.level));
  for (const Series& series : network.series) {
    CURVEGP_RETURN_IF_ERROR(CheckHorizon(series, options.horizon));
  }
  CURVEGP_ASSIGN_OR_RETURN(const auto smoothed,
                           SmoothNetwork(network, options.patterns, options.horizon, cancelled));
  Collector collector(network, options, critical_value, smoothed);
  for (const int p : {0, 1}) {
    if (!smoothed[p].mean.allFinite() || !smoothed[p].variance.allFinite()) {
      return InvalidArgument("smoothing overflows. Rescale {}.",
                             CurveLabel(network.series[p].name));
    }
    collector.Add(p, network.series[p].RecordedSites(), std::nullopt, smoothed[p]);
  }
  if (options.missing) {
    CURVEGP_RETURN_IF_ERROR(AddUnrecorded(network, smoothed, collector, cancelled));
  }
  return std::move(collector).Sorted();
}

absl::StatusOr<double> NormalCriticalValue(double level) {
  if (level > 0 && level < 1) return std::numbers::sqrt2 * boost::math::erf_inv(level);
  return InvalidArgument("the level is {}, but must lie between 0 and 1, such as 0.95", level);
}

}  // namespace curvegp
