// Ranking measurements by how much of a target's variance each would remove.
#pragma once

#include <vector>

#include "curvegp/core/curves/distribution.h"

namespace curvegp {

// One curve that a sample could have, near which the target is taken to be linear in the scores.
// The scores are uncertain by `root` times standard normals, and the target's outputs by `slopes`
// times the same normals.
struct Linearization {
  Matrix root;
  Matrix slopes;
};

// The rows that one measurement reads.
using Measurement = std::vector<Index>;

// Every position that `measured` lacks, where re and im at one frequency are one measurement.
std::vector<Measurement> OpenMeasurements(const Layout& layout, const Readings& measured);

// Up to `count` of `open`, each the best once those before it are known, summed over `cases`.
std::vector<Measurement> Rank(const CurveDistribution& distribution, std::vector<Measurement> open,
                              std::vector<Linearization> cases, Index count);

}  // namespace curvegp
