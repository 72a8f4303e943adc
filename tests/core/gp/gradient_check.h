#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "curvegp/core/gp/evidence.h"
#include "tests/testing.h"

namespace curvegp {

inline Matrix RandomMatrix(Index rows, Index columns, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  Matrix matrix(rows, columns);
  for (double& entry : matrix.reshaped()) entry = normal(random);
  return matrix;
}

// Against central differences, near the start of the search.
inline void ExpectExactGradient(const Evidence& evidence) {
  constexpr double kStep = 1e-5;
  const Index size = std::ssize(evidence.parameters());
  const Vector point = Starts(evidence.parameters()) + 0.2 * RandomMatrix(size, 1, 5);
  Vector gradient;
  Vector ignored;
  ASSERT_OK(evidence(point, gradient));
  for (Index i = 0; i < size; ++i) {
    const Vector step = kStep * Vector::Unit(size, i);
    const double slope =
        (*evidence(point + step, ignored) - *evidence(point - step, ignored)) / (2 * kStep);
    EXPECT_NEAR(gradient[i], slope, 2e-5 * std::max(1.0, std::abs(slope))) << "parameter " << i;
  }
}

}  // namespace curvegp
