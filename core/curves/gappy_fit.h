#pragma once

#include <span>

#include "curvegp/core/curves/distribution.h"

namespace curvegp {

// The distribution of curves of which some, or all, are partial. `labels` are as for
// FitDistribution, and no sample is without readings.
//
// If enough is measured, it alternates between fitting completed curves and drawing their missing
// points anew (stochastic EM), which keeps every detail. Otherwise it is FitSparseDistribution.
CurveDistribution FitGappyDistribution(const Layout& layout, std::span<const Readings> samples,
                                       std::span<const Index> labels);

}  // namespace curvegp
