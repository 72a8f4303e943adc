// How well curves are predicted at new sites, found by leaving sites out.
#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/coupled/site_kriging.h"

namespace curvegp {

// The limit on the number of folds multiplied by the number of sites that have both processes.
inline constexpr Index kMaxFoldSites = 10'000;

struct SiteValidationOptions {
  // The number of patterns to use. Zero keeps those that stand above the noise.
  Index patterns = 0;
  // Zero leaves out one site at a time, or as few as kMaxFoldSites allows.
  Index folds = 0;
  double level = 0.95;
};

// One method's errors on one process, over the observed values of the sites that were left out.
struct MethodScore {
  int process = 0;
  SiteMethod method = SiteMethod::kNearest;
  double rmse = 0;
  // The share of the values inside their band, and its mean width. Unset for a method without one.
  std::optional<double> coverage = {};
  std::optional<double> width = {};
  Vector site_rmse = {};
};

struct SiteValidation {
  // The sites that have both processes. Each is left out in one fold.
  Indices sites = {};
  Index folds = 0;
  // There is a score for every method on each process.
  std::vector<MethodScore> scores = {};
};

// Each fold hides one process at its sites and fits everything anew: gaps, bases, hyperparameters
// and the scale of the bands.
absl::StatusOr<SiteValidation> ValidateSites(const Network& network,
                                             const SiteValidationOptions& options,
                                             const Cancelled& cancelled = {});

}  // namespace curvegp
