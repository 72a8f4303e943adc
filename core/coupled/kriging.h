// Kriging with derivatives and a polynomial drift, and Bayesian quadrature.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/process/quadrature.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp {

inline constexpr Index kMaxKrigingTimes = 100'000;
// Times to predict at, times observations.
inline constexpr Index kMaxKrigingPairs = 100'000'000;
inline constexpr Index kMaxKrigingIntegrals = 100;
// Over all the integrals of one query.
inline constexpr double kMaxIntegratedLengthscales = 10'000;

struct KrigingQuery {
  // Of one output. What is open is fitted.
  TimeModel model = {};
  std::vector<Observation> observations = {};
  // The order of the derivative that is predicted at `times` and integrated over `integrals`.
  int derivative = 0;
  std::vector<double> times = {};
  std::vector<Interval> integrals = {};
};

// Of the noise-free process, with the uncertainty of the drift.
struct KrigedValue {
  double mean = 0;
  double stddev = 0;
};

struct Kriging {
  // With nothing left open.
  TimeModel model = {};
  bool fitted = false;
  std::vector<KrigedValue> points = {};
  std::vector<KrigedValue> integrals = {};
};

absl::StatusOr<Kriging> Krige(const KrigingQuery& query, const Cancelled& cancelled = {});

}  // namespace curvegp
