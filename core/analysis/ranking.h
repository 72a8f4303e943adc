// Ranking measurements by how much of a target's variance each would remove.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/curves/distribution.h"

namespace curvegp {

// The target, linearised in the principal component scores about one imputation of a sample's
// curves. For a standard normal vector z, the scores deviate by `root` z and the target's outputs
// by `slopes` z.
struct Linearization {
  Matrix root;
  Matrix slopes;
};

// The layout rows that one measurement reads: one, or two for the parts of an impedance.
using Measurement = std::vector<Index>;

// Every position that `measured` lacks, where re and im at one frequency are one measurement.
std::vector<Measurement> CandidateMeasurements(const Layout& layout, const Readings& measured);

// Greedily picks up to `count` of `candidates`. Each removes the most variance, summed over
// `linearizations`, given those picked before it.
absl::StatusOr<std::vector<Measurement>> RankByVarianceReduction(
    const CurveDistribution& distribution, std::vector<Measurement> candidates,
    std::vector<Linearization> linearizations, Index count, const Cancelled& cancelled = {});

}  // namespace curvegp
