#include "curvegp/wire/coupled.h"

#include <algorithm>

#include "curvegp/core/coupled/patterns.h"
#include "curvegp/core/coupled/site_prediction.h"
#include "curvegp/core/coupled/site_validation.h"
#include "curvegp/core/models/prediction.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/doubles.h"
#include "curvegp/wire/samples.h"

namespace curvegp::wire {
namespace {

double LevelOf(const auto& request) {
  return request.level() == 0 ? kDefaultLevel : request.level();
}

const char* Name(SiteMethod method) {
  switch (method) {
    case SiteMethod::kNearest:
      return "nearest";
    case SiteMethod::kPerTime:
      return "per-time";
    case SiteMethod::kCurves:
      return "curves";
    case SiteMethod::kCoupled:
      break;
  }
  return "coupled";
}

absl::StatusOr<Network> FromMessage(const v1::SiteNetwork& message) {
  CURVEGP_RETURN_IF_ERROR(CheckSiteCount(message.sites_size()));
  SampleReader reader;
  std::vector<Sample> sites;
  for (const v1::Sample& site : message.sites()) {
    CURVEGP_ASSIGN_OR_RETURN(sites.emplace_back(), reader.Read(site));
    sites.back().id = site.id().empty() ? std::to_string(sites.size()) : site.id();
  }
  const auto list = [](const auto& names) { return std::vector(names.begin(), names.end()); };
  return MakeNetwork(sites, {.curves = list(message.curves()),
                             .longitude = message.longitude(),
                             .latitude = message.latitude(),
                             .coordinates = list(message.coordinates()),
                             .covariates = list(message.covariates())});
}

}  // namespace

absl::Status FindPatterns(const v1::FindPatternsRequest& request,
                          v1::FindPatternsResponse& response, const Cancelled& cancelled) {
  CURVEGP_ASSIGN_OR_RETURN(const Network network, FromMessage(request.network()));
  CURVEGP_ASSIGN_OR_RETURN(const Expansion expansion,
                           ComputeExpansion(network, request.network().patterns(), cancelled));
  const Patterns& patterns = expansion.patterns;
  for (const Series& series : network.series) response.add_curves(series.name);
  response.mutable_sites()->Add(patterns.sites.begin(), patterns.sites.end());
  for (Index k = 0; k < patterns.ratios.size(); ++k) {
    v1::SpatialPattern& pattern = *response.add_patterns();
    Append(patterns.weights.col(k), pattern.mutable_weights());
    pattern.set_variance_ratio(patterns.ratios[k]);
    pattern.set_first_share(patterns.shares[0][k]);
    pattern.set_second_share(patterns.shares[1][k]);
  }
  return absl::OkStatus();
}

absl::Status PredictSites(const v1::PredictSitesRequest& request,
                          v1::PredictSitesResponse& response, const Cancelled& cancelled) {
  if (!request.missing() && !request.observed() && request.horizon() == 0) {
    return InvalidArgument("nothing is asked for: set missing, observed or horizon");
  }
  CURVEGP_ASSIGN_OR_RETURN(const Network network, FromMessage(request.network()));
  const SitePredictionOptions options{.patterns = request.network().patterns(),
                                      .missing = request.missing(),
                                      .observed = request.observed(),
                                      .horizon = request.horizon(),
                                      .level = LevelOf(request)};
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<SiteCurve> curves,
                           curvegp::PredictSites(network, options, cancelled));
  for (const SiteCurve& curve : curves) {
    v1::SiteCurve& message = *response.add_curves();
    message.set_site(static_cast<int>(curve.site));
    message.set_curve(network.series[curve.process].name);
    message.set_method(curve.method ? Name(*curve.method) : "dynamics");
    Append(curve.times, message.mutable_t());
    Append(curve.mean, message.mutable_mean());
    Append(curve.stddev, message.mutable_stddev());
    Append(curve.lower, message.mutable_lower());
    Append(curve.upper, message.mutable_upper());
    message.set_outlier(!curve.outlier_reason.empty());
    message.set_reason(curve.outlier_reason);
  }
  return absl::OkStatus();
}

absl::Status ValidateSites(const v1::ValidateSitesRequest& request,
                           v1::ValidateSitesResponse& response, const Cancelled& cancelled) {
  CURVEGP_ASSIGN_OR_RETURN(const Network network, FromMessage(request.network()));
  const SiteValidationOptions options{.patterns = request.network().patterns(),
                                      .folds = request.folds(),
                                      .level = LevelOf(request)};
  CURVEGP_ASSIGN_OR_RETURN(const SiteValidation validation,
                           curvegp::ValidateSites(network, options, cancelled));
  response.mutable_sites()->Add(validation.sites.begin(), validation.sites.end());
  response.set_folds(static_cast<int>(validation.folds));
  for (const MethodScore& score : validation.scores) {
    v1::MethodScore& message = *response.add_scores();
    message.set_curve(network.series[score.process].name);
    message.set_method(Name(score.method));
    message.set_rmse(score.rmse);
    if (score.coverage) message.set_coverage(*score.coverage);
    if (score.width) message.set_width(*score.width);
    Append(score.site_rmse, message.mutable_site_rmse());
  }
  return absl::OkStatus();
}

// Some forty tables of cells, a dozen square matrices over the sites, and the filter's steps. Grids
// that differ can make a table far larger than the values that were sent.
size_t WorkingMemory(const v1::SiteNetwork& network) {
  const Index sites = std::min<Index>(network.sites_size(), kMaxSites);
  const Index times = std::min<Index>(2 * MostPositions(network.sites()), kMaxSiteTimes);
  return (size_t{32} << 20) +
         sizeof(double) * (40 * std::min(sites * times, kMaxSiteCells) + 12 * sites * sites +
                           8 * kMaxPatterns * kMaxPatterns * times);
}

}  // namespace curvegp::wire
