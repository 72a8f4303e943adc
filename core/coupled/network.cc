#include "curvegp/core/coupled/network.h"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "absl/strings/match.h"
#include "curvegp/core/coupled/globe.h"
#include "curvegp/core/coupled/series_reader.h"
#include "curvegp/core/curves/layout.h"
#include "curvegp/core/status.h"
#include "fmt/ranges.h"

namespace curvegp {
namespace {

// Sums of squares of larger coordinates or covariates could overflow.
constexpr double kLargestColumn = 1e100;

absl::Status CheckColumns(const NetworkColumns& columns) {
  if (columns.longitude.empty() != columns.latitude.empty()) {
    return InvalidArgument("a longitude and a latitude go together. Name both columns.");
  }
  if (!columns.longitude.empty() && !columns.coordinates.empty()) {
    return InvalidArgument("give either a longitude and a latitude, or other coordinates");
  }
  if (std::ssize(columns.coordinates) + std::ssize(columns.covariates) > kMaxSiteColumns) {
    return InvalidArgument("the limit is {} coordinates and covariates", kMaxSiteColumns);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> CurveNames(const Sample& fullest,
                                                    std::vector<std::string> names) {
  if (names.empty()) {
    for (const Curve& curve : fullest.curves) names.push_back(curve.name);
  }
  if (names.size() == 2 && !absl::EqualsIgnoreCase(names[0], names[1])) return names;
  return InvalidArgument(
      "coupling takes two different curves, such as the columns temp@1, temp@2, ... and rain@1, "
      "rain@2, ..., but got [{:.200}]. Name the two to use.",
      fmt::format("{}", fmt::join(names, ", ")));
}

absl::StatusOr<Matrix> ReadColumns(std::span<const Sample> sites,
                                   const std::vector<std::string>& names) {
  const Layout layout({}, names);
  Matrix columns(layout.size(), std::ssize(sites));
  for (Index j = 0; j < columns.cols(); ++j) {
    CURVEGP_RETURN_IF_ERROR(
        Within(SiteLabel(sites[j].id), layout.Read(sites[j], columns.col(j)).status()));
    if ((columns.col(j).array().abs() > kLargestColumn).any()) {
      return InvalidArgument("{}: a coordinate or covariate is too large", SiteLabel(sites[j].id));
    }
  }
  return columns;
}

absl::StatusOr<Matrix> ReadLocations(std::span<const Sample> sites, const NetworkColumns& columns) {
  if (columns.longitude.empty()) return ReadColumns(sites, columns.coordinates);
  CURVEGP_ASSIGN_OR_RETURN(const Matrix degrees,
                           ReadColumns(sites, {columns.longitude, columns.latitude}));
  for (Index j = 0; j < degrees.cols(); ++j) {
    if (std::abs(degrees(0, j)) <= 360 && std::abs(degrees(1, j)) <= 90) continue;
    return InvalidArgument(
        "{}: longitude {} and latitude {} are not degrees. Swap them, or give projected "
        "positions as plain coordinates.",
        SiteLabel(sites[j].id), degrees(0, j), degrees(1, j));
  }
  return ToUnitSphere(degrees);
}

}  // namespace

Indices Series::RecordedSites() const {
  Indices counts;
  for (const auto column : values.colwise()) counts.push_back(column.array().isFinite().count());
  Indices sorted = counts;
  std::erase(sorted, 0);
  if (sorted.empty()) return {};
  std::ranges::sort(sorted);
  Indices sites = FirstIndices(values.cols());
  std::erase_if(sites, [&](Index site) { return 2 * counts[site] < sorted[sorted.size() / 2]; });
  return sites;
}

Indices Network::PairedSites() const {
  return SetIntersection(series[0].RecordedSites(), series[1].RecordedSites());
}

absl::Status CheckSiteCount(Index sites) {
  if (sites <= kMaxSites) return absl::OkStatus();
  return InvalidArgument("there are more sites than the limit of {}. Split them.", kMaxSites);
}

absl::StatusOr<Network> MakeNetwork(std::span<const Sample> sites, const NetworkColumns& columns) {
  CURVEGP_RETURN_IF_ERROR(CheckColumns(columns));
  CURVEGP_RETURN_IF_ERROR(CheckSiteCount(std::ssize(sites)));
  if (sites.empty()) return InvalidArgument("there are no sites");
  const auto by_curves = [](const Sample& site) { return site.curves.size(); };
  CURVEGP_ASSIGN_OR_RETURN(
      const std::vector<std::string> names,
      CurveNames(*std::ranges::max_element(sites, {}, by_curves), columns.curves));
  Network network{.covariate_names = columns.covariates};
  for (const Sample& site : sites) network.ids.push_back(site.id);
  CURVEGP_ASSIGN_OR_RETURN(network.series[0], ReadSeries(sites, names[0]));
  CURVEGP_ASSIGN_OR_RETURN(network.series[1], ReadSeries(sites, names[1]));
  CURVEGP_ASSIGN_OR_RETURN(network.locations, ReadLocations(sites, columns));
  CURVEGP_ASSIGN_OR_RETURN(network.covariates, ReadColumns(sites, columns.covariates));
  if (const Index paired = std::ssize(network.PairedSites()); paired < kFewestPairedSites) {
    return InvalidArgument("{} sites have both curves, but at least {} must", paired,
                           kFewestPairedSites);
  }
  return network;
}

Indices SetIntersection(const Indices& left, const Indices& right) {
  Indices common;
  std::ranges::set_intersection(left, right, std::back_inserter(common));
  return common;
}

Indices SetDifference(const Indices& all, const Indices& dropped) {
  Indices rest;
  std::ranges::set_difference(all, dropped, std::back_inserter(rest));
  return rest;
}

Indices FirstIndices(Index count) {
  Indices indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

}  // namespace curvegp
