// Kriging with derivatives and a polynomial drift, and Bayesian quadrature.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/process/quadrature.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp {

inline constexpr Index kMaxKrigingTimes = 100'000;
// The limit on the number of times to predict at, multiplied by the number of observations.
inline constexpr Index kMaxKrigingPairs = 100'000'000;
inline constexpr Index kMaxKrigingIntegrals = 100;
// The limit on the total width of one query's integrals, in the kernel's shortest length scale.
inline constexpr double kMaxIntegratedLengthscales = 10'000;

struct KrigingQuery {
  // The model must have one output. Any hyperparameter without a value is fitted. The prior mean
  // is then an unknown constant, unless the model names another drift.
  TimeModel model = {};
  std::vector<Observation> observations = {};
  // The order of the derivative that is predicted at `times` and integrated over `integrals`.
  int derivative = 0;
  std::vector<double> times = {};
  std::vector<Interval> integrals = {};
};

// A prediction of the noise-free process. It includes the uncertainty of the drift.
struct KrigedValue {
  double mean = 0;
  double stddev = 0;
};

struct Kriging {
  // The model that was used, with a value for every hyperparameter.
  TimeModel model = {};
  bool fitted = false;
  std::vector<KrigedValue> points = {};
  std::vector<KrigedValue> integrals = {};
};

absl::StatusOr<Kriging> Krige(const KrigingQuery& query, const Cancelled& cancelled = {});

}  // namespace curvegp
