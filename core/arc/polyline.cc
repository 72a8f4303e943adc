#include "curvegp/core/arc/polyline.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

namespace curvegp::arc {

std::optional<double> PolylineLength(std::span<const Observation> observations, bool path,
                                     const Interval& range) {
  struct Vertex {
    Vector mean;
    double count = 0;
  };
  std::map<double, Vertex> vertices;
  for (const Observation& observation : observations) {
    if (observation.order != 0) continue;
    Vertex& vertex =
        vertices.try_emplace(observation.time, Vertex{observation.values}).first->second;
    vertex.mean += (observation.values - vertex.mean) / ++vertex.count;
  }
  if (vertices.size() < 2) return std::nullopt;

  double length = 0;
  for (auto from = vertices.begin(), to = std::next(from); to != vertices.end(); from = to++) {
    const double inside = std::min(to->first, range.to) - std::max(from->first, range.from);
    const double steepness =
        (to->second.mean - from->second.mean).norm() / (to->first - from->first);
    if (inside > 0) length += inside * std::hypot(path ? 0 : 1, steepness);
  }
  return length;
}

}  // namespace curvegp::arc
