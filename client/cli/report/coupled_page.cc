#include "curvegp/client/cli/report/coupled_page.h"

#include <algorithm>
#include <vector>

#include "absl/strings/match.h"
#include "curvegp/client/cli/report/html.h"
#include "nlohmann/json.hpp"

namespace curvegp::cli {

extern const char kCoupledScript[];

namespace {

using Json = nlohmann::json;

constexpr size_t kMostCurves = 12;

Json List(const auto& field) { return std::vector(field.begin(), field.end()); }

Json Sites(const v1::SiteNetwork& network, const Json& axes) {
  Json sites = Json::array();
  for (const v1::Sample& site : network.sites()) {
    Json place = Json::array();
    for (const Json& axis : axes) place.push_back(site.covariates().at(axis.get<std::string>()));
    sites.push_back({{"id", site.id()}, {"place", place}});
  }
  return sites;
}

Json Patterns(const v1::FindPatternsResponse& response) {
  Json patterns = Json::array();
  for (const v1::SpatialPattern& pattern : response.patterns()) {
    patterns.push_back({{"weights", List(pattern.weights())},
                        {"ratio", pattern.variance_ratio()},
                        {"shares", {pattern.first_share(), pattern.second_share()}}});
  }
  return patterns;
}

// Outliers come first and then the other whole curves, each with whatever was observed of it.
Json Curves(const v1::SiteNetwork& network, const v1::PredictSitesResponse& response) {
  std::vector<const v1::SiteCurve*> shown;
  for (const v1::SiteCurve& curve : response.curves()) shown.push_back(&curve);
  std::ranges::stable_sort(
      shown, {}, [](const auto* c) { return std::pair(!c->outlier(), c->method() == "dynamics"); });
  shown.resize(std::min(shown.size(), kMostCurves));
  Json curves = Json::array();
  for (const v1::SiteCurve* curve : shown) {
    v1::Curve seen;
    for (const v1::Curve& given : network.sites().at(curve->site()).curves()) {
      if (absl::EqualsIgnoreCase(given.name(), curve->curve())) seen = given;
    }
    curves.push_back({{"site", curve->site()},
                      {"name", curve->curve()},
                      {"method", curve->method()},
                      {"reason", curve->reason()},
                      {"t", List(curve->t())},
                      {"mean", List(curve->mean())},
                      {"lower", List(curve->lower())},
                      {"upper", List(curve->upper())},
                      {"seen", {{"t", List(seen.grid())}, {"values", List(seen.values())}}}});
  }
  return curves;
}

Json Scores(const v1::ValidateSitesResponse& response) {
  Json scores = Json::array();
  for (const v1::MethodScore& score : response.scores()) {
    Json& entry = scores.emplace_back(Json{{"name", score.curve()},
                                           {"method", score.method()},
                                           {"rmse", score.rmse()},
                                           {"site_rmse", List(score.site_rmse())}});
    if (score.has_coverage())
      entry.update({{"coverage", score.coverage()}, {"width", score.width()}});
  }
  return scores;
}

}  // namespace

std::string CoupledPage(const v1::SiteNetwork& network, const CoupledResults& results,
                        double level) {
  const bool globe = !network.longitude().empty();
  const Json axes =
      globe ? Json::array({network.longitude(), network.latitude()}) : List(network.coordinates());
  return MakePage(kCoupledScript, {{"names", List(results.patterns.curves())},
                                   {"globe", globe},
                                   {"axes", axes},
                                   {"sites", Sites(network, axes)},
                                   {"paired", List(results.patterns.sites())},
                                   {"patterns", Patterns(results.patterns)},
                                   {"level", level},
                                   {"curves", Curves(network, results.curves)},
                                   {"curve_count", results.curves.curves_size()},
                                   {"folds", results.validation.folds()},
                                   {"scores", Scores(results.validation)}});
}

}  // namespace curvegp::cli
