// The length of a random curve: the graph (t, f(t)) or the path f(t) of a Gaussian process.
#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp {

// The longest interval, in the kernel's shortest length scales. Beyond three outputs the first
// limit shrinks in proportion. The second is for a stationary kernel without observations.
inline constexpr double kMaxLengthscales = 4'000;
inline constexpr double kMaxPriorLengthscales = 100'000;
// Of each list in a query.
inline constexpr size_t kMaxArcLengthItems = 1'000;

enum class ArcLengthMethod { kExact, kNakagami };

struct ArcLengthQuery {
  // With observations, what is open is fitted. The prior mean is then an unknown constant, unless
  // the model names another drift.
  TimeModel model = {};
  std::vector<Observation> observations = {};
  bool path = false;
  // By default, the first and last observed times.
  std::optional<double> from = {};
  std::optional<double> to = {};
  ArcLengthMethod method = ArcLengthMethod::kExact;
  // In place of fitting, chooses the one open variance or length scale to give this mean.
  std::optional<double> expected_length = {};

  // Probabilities to find quantiles for. A fitted model gets 2.5%, 50% and 97.5% by default.
  std::vector<double> quantile_levels = {};
  // Lengths to find the probability of exceeding.
  std::vector<double> thresholds = {};
  // Times to find the length so far at.
  std::vector<double> cumulative_times = {};
  // Values of the integrand, the speed, to find its density at. They need the time.
  std::vector<double> density_speeds = {};
  std::optional<double> density_time = {};
  bool energy = false;
};

struct Moments {
  double mean = 0;
  // For a fitted model, this includes the uncertainty of the fit.
  double variance = 0;
  // Estimates of the absolute numerical errors, on the safe side.
  double mean_error = 0;
  double variance_error = 0;
};

// The answer to one item of a query's list.
struct ArcLengthItem {
  double argument = 0;
  double value = 0;
  // The standard error of a sampled value, or an estimate of the numerical error.
  double error = 0;
};

struct ArcLength {
  Moments length = {};
  double from = 0;
  double to = 0;
  // With nothing left open.
  TimeModel model = {};
  bool fitted = false;
  // Straight lines between the observed values, over the part of the interval that they cover.
  std::optional<double> polyline_length = {};
  // Of the posterior mean, which is never longer than the mean length.
  std::optional<double> length_of_mean = {};

  // In the order of the query's lists.
  std::vector<ArcLengthItem> quantiles = {};
  std::vector<ArcLengthItem> exceedances = {};
  std::vector<ArcLengthItem> densities = {};
  std::vector<Moments> cumulative = {};
  // Of the integral of |f'|^2.
  std::optional<Moments> energy = {};
};

// Deterministic. Bad queries, and work past the limits, are InvalidArgument.
absl::StatusOr<ArcLength> ComputeArcLength(const ArcLengthQuery& query,
                                           const Cancelled& cancelled = {});

}  // namespace curvegp
