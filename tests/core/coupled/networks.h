// Simulated networks whose truth is known.
#pragma once

#include <cmath>
#include <limits>

#include "curvegp/core/coupled/network.h"
#include "tests/core/gp/gradient_check.h"

namespace curvegp {

inline constexpr double kGap = std::numeric_limits<double>::quiet_NaN();

// Columns that are independent autoregressions of order 1 and unit variance.
inline Matrix Persistent(Index times, Index count, double persistence, unsigned seed) {
  Matrix series = RandomMatrix(times, count, seed);
  for (Index t = 1; t < times; ++t) {
    series.row(t) =
        persistence * series.row(t - 1) + std::sqrt(1 - persistence * persistence) * series.row(t);
  }
  return series;
}

struct KnownNetwork {
  Network network;
  // Smooth in space, and far from orthogonal.
  Matrix patterns;
};

// Pattern k has the variance 1 in the first process, and ratios[k] in the second.
inline KnownNetwork SimulateNetwork(Index sites, Index times, const Vector& ratios, double noise,
                                    unsigned seed) {
  const Index count = ratios.size();
  KnownNetwork known{{.ids = std::vector<std::string>(sites),
                      .locations = RandomMatrix(2, sites, seed),
                      .covariates = Matrix(0, sites)},
                     {}};
  const Matrix phases = known.network.locations.transpose() * RandomMatrix(2, count, seed + 1);
  known.patterns = (phases.array() + 1).sin() + 0.5;
  for (const unsigned p : {0, 1}) {
    const Vector spreads = ratios.array().pow(0.5 * p);
    known.network.series[p] = {.name = p == 0 ? "first" : "second",
                               .times = Vector::LinSpaced(times, 1, static_cast<double>(times)),
                               .step = 1,
                               .values = Persistent(times, count, 0.7, seed + 2 + p) *
                                             spreads.asDiagonal() * known.patterns.transpose() +
                                         noise * RandomMatrix(times, sites, seed + 4 + p)};
    known.network.series[p].values.array().rowwise() += 10 + known.network.locations.row(p).array();
  }
  return known;
}

}  // namespace curvegp
