// Short ways to write models and observations in tests.
#pragma once

#include <functional>
#include <random>
#include <string_view>
#include <vector>

#include "curvegp/core/process/time_model.h"

namespace curvegp {

inline TimeModel ModelOf(std::string_view kernel, std::optional<double> noise_variance = {}) {
  return {.kernel = ParseKernel(kernel).value(), .noise_variance = noise_variance};
}

inline Observation Observed(double time, double value, int order = 0) {
  return {.time = time, .order = order, .values = Vector::Constant(1, value)};
}

// At `count` even times from 0 to `end`, with Gaussian noise.
inline std::vector<Observation> Measure(const std::function<Vector(double)>& curve, int count,
                                        double end, double noise_stddev, uint64_t seed = 0) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> normal;
  std::vector<Observation> observations;
  for (int i = 0; i < count; ++i) {
    const double time = end * i / (count - 1);
    observations.push_back({.time = time, .values = curve(time)});
    for (double& value : observations.back().values) value += noise_stddev * normal(random);
  }
  return observations;
}

inline Vector Sine(double time) { return Vector::Constant(1, std::sin(time)); }
inline Vector Circle(double time) { return Vector{{std::cos(time), std::sin(time)}}; }

}  // namespace curvegp
