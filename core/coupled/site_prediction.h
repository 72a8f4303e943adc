// Predicts the values that a network lacks: gaps, whole curves and forecasts.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/coupled/site_kriging.h"

namespace curvegp {

struct SitePredictionOptions {
  // The number of patterns to use. Zero keeps those that stand above the noise.
  Index patterns = 0;
  // Which values are wanted: those that the sites lack, those that they have, and this many steps
  // beyond the last time at the recorded sites.
  bool missing = true;
  bool observed = false;
  Index horizon = 0;
  double level = 0.95;
};

// The prediction of a new measurement at each time, for one process at one site.
struct SiteCurve {
  Index site;
  int process;
  // Unset for a recorded site, whose curve comes from the dynamic linear model.
  std::optional<SiteMethod> method;
  Vector times;
  Vector mean;
  Vector stddev;
  Vector lower;
  Vector upper;
  // Empty unless the site is so unlike the recorded ones that the band cannot be trusted.
  std::string outlier_reason = {};
};

// A network with no gaps at its recorded sites, whose bands allow for those that were filled.
struct FilledNetwork {
  explicit FilledNetwork(Network complete) : network(std::move(complete)) {}
  FilledNetwork(Network gappy, const std::array<CurveBands, 2>& smoothed);

  absl::StatusOr<CurveBands> Krige(int process, const Indices& sites, SiteMethod method,
                                   const Cancelled& cancelled) const;

  Network network;
  // For each process, the variance that the filled gaps add to a prediction at each time. Empty if
  // the network was given complete.
  std::array<Vector, 2> gap_variances;
};

// The curves are in order of site and then process. A curve with no wanted value is left out.
absl::StatusOr<std::vector<SiteCurve>> PredictSites(const Network& network,
                                                    const SitePredictionOptions& options,
                                                    const Cancelled& cancelled = {});

// Half the width of a band that holds `level` of a Gaussian, in standard deviations.
absl::StatusOr<double> NormalCriticalValue(double level);

}  // namespace curvegp
