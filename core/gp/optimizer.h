// Hyperparameter search: bounded quasi-Newton descent from several starts.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/matrix.h"

namespace curvegp {

// One coordinate of the search, usually the logarithm of a hyperparameter.
struct Parameter {
  // The first start, and the mean of the prior.
  double start = 0;
  double lower = -20;
  double upper = 20;
  // The standard deviation of a Gaussian prior. Infinity gives maximum likelihood.
  double prior_stddev = std::numeric_limits<double>::infinity();
};

// A coordinate that the search leaves alone.
inline Parameter Pinned(double value) { return {.start = value, .lower = value, .upper = value}; }

// A negative log likelihood at `point`; fills `gradient`. An error, such as a matrix that does not
// factorise, makes the search step back, except that Cancelled and DeadlineExceeded end it.
// Several threads call it at once.
using Objective = std::function<absl::StatusOr<double>(const Vector& point, Vector& gradient)>;

struct SearchOptions {
  // Points to descend from. Empty means the parameters' own start.
  std::vector<Vector> starts = {};
  // Further starts, scattered around the parameters' own.
  int restarts = 0;
  uint64_t seed = 0;
  int max_evaluations = 200;
  // A descent ends when the objective improves by less than this.
  double tolerance = 1e-3;
};

struct Minimum {
  Vector point;
  // The objective plus the priors' penalty.
  double value = 0;
};

// The best of all descents, which run on every core. Deterministic for a seed. Fails with the
// objective's error if it could not be evaluated anywhere.
absl::StatusOr<Minimum> Minimize(const Objective& objective, std::span<const Parameter> parameters,
                                 const SearchOptions& options);

Vector Starts(std::span<const Parameter> parameters);

}  // namespace curvegp
