#pragma once

#include <cmath>
#include <cstdint>
#include <random>

namespace curvegp {

// A simulator's seeded randomness.
class RandomSource {
 public:
  explicit RandomSource(uint64_t seed) : engine_(seed) {}

  double Uniform(double low, double high) {
    return std::uniform_real_distribution<double>(low, high)(engine_);
  }
  double Normal(double stddev) { return stddev * normal_(engine_); }

  // What an instrument shows for `truth`: noisy, and rounded to its last digit.
  double Reading(double truth, double noise, int decimals) {
    const double scale = std::pow(10.0, decimals);
    return std::round((truth + Normal(noise)) * scale) / scale;
  }

 private:
  std::mt19937_64 engine_;
  std::normal_distribution<double> normal_;
};

}  // namespace curvegp
