// Functional principal component analysis, of complete or partial curves (thesis 4.2.3).
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/curves/components.h"
#include "curvegp/core/curves/distribution.h"

namespace curvegp {

struct ComponentsOptions {
  // Empty means all.
  std::vector<std::string> curves = {};
  // At most so many; 0 means as many as give 99% of what all give.
  Index count = 0;
  // Refuses more samples times points than this: sparse curves can ask for far more than they hold.
  Index most_cells = Index{1} << 31;
};

inline constexpr size_t kFewestSamplesForComponents = 3;

absl::StatusOr<Components> FindComponents(std::span<const Sample> samples,
                                          const ComponentsOptions& options = {});

// Without scores. `count` is as in ComponentsOptions.
Components ComponentsOf(const Layout& layout, const CurveDistribution& distribution, Index count);

}  // namespace curvegp
