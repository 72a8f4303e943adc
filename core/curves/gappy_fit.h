#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/curves/distribution.h"

namespace curvegp {

// Fits the distribution of curves of which some, or all, are partial. Samples with equal `labels`
// are held out together, and every sample must have a reading.
//
// If enough is measured, it alternates between fitting completed curves and drawing their missing
// points anew (stochastic EM), which keeps every detail. Otherwise it is FitSparseDistribution.
absl::StatusOr<CurveDistribution> FitGappyDistribution(const Layout& layout,
                                                       std::span<const Readings> samples,
                                                       std::span<const Index> labels,
                                                       const Cancelled& cancelled = {});

}  // namespace curvegp
