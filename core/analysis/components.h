// Functional principal component analysis, of complete or partial curves (thesis 4.2.3).
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/curves/components.h"
#include "curvegp/core/curves/distribution.h"

namespace curvegp {

struct ComponentsOptions {
  // The names of the curves to analyse. Empty means all.
  std::vector<std::string> curves = {};
  // The most components to return. 0 means enough to explain 99% of what all of them explain.
  Index count = 0;
  // The limit on samples times grid points. Sparse curves can take far more memory on a common grid
  // than their measured values do.
  Index most_cells = Index{1} << 31;
};

inline constexpr size_t kFewestSamplesForComponents = 3;

absl::StatusOr<Components> FindComponents(std::span<const Sample> samples,
                                          const ComponentsOptions& options = {},
                                          const Cancelled& cancelled = {});

// The components of a distribution that is already fitted, with `scores` left empty. Returns at
// most `count`, or for 0 enough to explain 99% of what all of them explain.
Components ComponentsOf(const Layout& layout, const CurveDistribution& distribution, Index count);

}  // namespace curvegp
