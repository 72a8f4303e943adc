// Taking points away from complete samples.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>

#include "tests/core/models/datasets.h"

namespace curvegp {

inline Sample Keeping(Sample sample, const std::function<bool(size_t point)>& kept) {
  for (Curve& curve : sample.curves) {
    std::vector<double> positions;
    std::vector<double> values;
    for (size_t i = 0; i < curve.values.size(); ++i) {
      if (!kept(i)) continue;
      positions.push_back(curve.grid[i]);
      values.push_back(curve.values[i]);
    }
    curve.grid = Grid(std::move(positions));
    curve.values = std::move(values);
  }
  return sample;
}

// Every `stride`th sample keeps `count` positions at random, the same for all its curves.
inline Dataset Thinned(Dataset data, size_t count, size_t stride = 1) {
  std::mt19937 engine(count);
  for (size_t i = 0; i < data.samples.size(); i += stride) {
    std::vector<size_t> ranks(data.samples[i].curves[0].values.size());
    std::iota(ranks.begin(), ranks.end(), 0);
    std::ranges::shuffle(ranks, engine);
    data.samples[i] = Keeping(data.samples[i], [&](size_t point) { return ranks[point] < count; });
  }
  return data;
}

// Curves sin(6 t) + 2 z_0 + z_1 sqrt(2) cos(pi t), each read with noise 0.3 at `count` times of its
// own. The target is z_0 + z_1, with noise 0.1.
inline Dataset Visits(Index samples, size_t count, unsigned seed) {
  std::mt19937 engine(seed);
  std::normal_distribution<double> normal;
  Dataset data{{}, {{"y", {}}}};
  for (Index i = 0; i < samples; ++i) {
    const double level = normal(engine);
    const double slope = normal(engine);
    std::vector<double> times(count);
    for (double& t : times) t = std::uniform_real_distribution<double>()(engine);
    const auto curve = [&](double t) {
      return std::sin(6 * t) + 2 * level + slope * M_SQRT2 * std::cos(M_PI * t) +
             0.3 * normal(engine);
    };
    data.samples.push_back({std::to_string(i + 1), {CurveOn(Grid(times), curve)}});
    data.targets[0].values.emplace_back(level + slope + 0.1 * normal(engine));
  }
  return data;
}

}  // namespace curvegp
