// Two processes that were observed over time at a set of sites.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/curves/sample.h"
#include "curvegp/core/matrix.h"

namespace curvegp {

inline constexpr Index kMaxSites = 2000;
inline constexpr Index kMaxSiteTimes = 20'000;
// The limit on the number of sites multiplied by the number of times of one process.
inline constexpr Index kMaxSiteCells = 2'000'000;
// The limit on the number of coordinates and covariates together.
inline constexpr Index kMaxSiteColumns = 16;
inline constexpr Index kFewestPairedSites = 5;
inline constexpr Index kFewestSiteTimes = 8;

using Indices = std::vector<Index>;

// One of the two processes.
struct Series {
  std::string name = {};
  // The times ascend. If they are evenly spaced, they include those at which no site has a value.
  Vector times = {};
  // The spacing of the times, or zero if they are not evenly spaced.
  double step = 0;
  // A row for each time and a column for each site. NaN is a missing value.
  Matrix values = {};

  // The sites that are learned from: those with at least half as many values as the median site
  // that has any.
  Indices RecordedSites() const;
};

struct Network {
  std::vector<std::string> ids = {};
  // A column for each site, in coordinates where Euclidean distance is meaningful.
  Matrix locations = {};
  Matrix covariates = {};
  std::array<Series, 2> series = {};
  // For messages. May be empty.
  std::vector<std::string> covariate_names = {};

  // The sites where both processes are recorded.
  Indices PairedSites() const;
};

// Which of the samples' curves and covariates make up a network.
struct NetworkColumns {
  // The names of the two processes' curves. May be empty if the sites have just two curves.
  std::vector<std::string> curves = {};
  // The names of the columns that hold longitude and latitude in degrees.
  std::string longitude = {};
  std::string latitude = {};
  // In place of longitude and latitude, the columns of coordinates on a plane or in space, all in
  // one unit.
  std::vector<std::string> coordinates = {};
  std::vector<std::string> covariates = {};
};

absl::Status CheckSiteCount(Index sites);

// A site may lack either curve or both, but needs every coordinate and covariate. Columns that name
// no coordinates give a network without locations, which still has patterns and forecasts.
absl::StatusOr<Network> MakeNetwork(std::span<const Sample> sites, const NetworkColumns& columns);

// The arguments and results of these functions are in ascending order.
Indices SetIntersection(const Indices& left, const Indices& right);
Indices SetDifference(const Indices& all, const Indices& dropped);
Indices FirstIndices(Index count);

}  // namespace curvegp
