// The length of a random curve: the graph (t, f(t)) or the path f(t) of a Gaussian process.
#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp {

// The longest interval allowed, in units of the kernel's shortest length scale. Beyond three
// outputs, kMaxLengthscales shrinks in inverse proportion to their number. kMaxPriorLengthscales
// applies instead to a stationary kernel without observations.
inline constexpr double kMaxLengthscales = 4'000;
inline constexpr double kMaxPriorLengthscales = 100'000;
// The most items that each list in a query may have.
inline constexpr size_t kMaxArcLengthItems = 1'000;

enum class ArcLengthMethod { kExact, kNakagami };

struct ArcLengthQuery {
  // With observations, any hyperparameter without a value is fitted. The prior mean is then an
  // unknown constant, unless the model names another drift. A path whose whole kernel is fitted
  // gets `moving_time` if it stops or changes its pace.
  TimeModel model = {};
  std::vector<Observation> observations = {};
  // True measures the path f(t), and false the graph (t, f(t)).
  bool path = false;
  // The ends of the interval, which default to the first and last observed times.
  std::optional<double> from = {};
  std::optional<double> to = {};
  ArcLengthMethod method = ArcLengthMethod::kExact;
  // If set, nothing is fitted. The one variance or length scale without a value is chosen so that
  // the mean length equals this.
  std::optional<double> expected_length = {};

  // Probabilities to find quantiles for. A fitted model gets 2.5%, 50% and 97.5% by default.
  std::vector<double> quantile_levels = {};
  // Lengths to find the probability of exceeding.
  std::vector<double> thresholds = {};
  // Times at which to find the length from the start of the interval.
  std::vector<double> cumulative_times = {};
  // Values of the integrand, the speed, to find its density at. They require `density_time`.
  std::vector<double> density_speeds = {};
  std::optional<double> density_time = {};
  // Whether to find the moments of the energy, the integral of |f'|^2, as well.
  bool energy = false;
};

struct Moments {
  double mean = 0;
  // For a fitted model, this includes the uncertainty of the fit and, for a length, of the kernel.
  double variance = 0;
  // Estimates of the absolute numerical errors, which tend to overstate them.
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
  // The model that was used, with a value for every hyperparameter.
  TimeModel model = {};
  bool fitted = false;
  // The length of the straight lines between the observed values, over the part of the interval
  // that they cover.
  std::optional<double> polyline_length = {};
  // The length of the posterior mean curve, which never exceeds the mean length.
  std::optional<double> length_of_mean = {};

  // In the order of the query's lists.
  std::vector<ArcLengthItem> quantiles = {};
  std::vector<ArcLengthItem> exceedances = {};
  std::vector<ArcLengthItem> densities = {};
  std::vector<Moments> cumulative = {};
  // The moments of the integral of |f'|^2, if the query asked for them.
  std::optional<Moments> energy = {};
};

// Deterministic. Bad queries, and work past the limits, are InvalidArgument.
absl::StatusOr<ArcLength> ComputeArcLength(const ArcLengthQuery& query,
                                           const Cancelled& cancelled = {});

}  // namespace curvegp
