// Functional principal component analysis, of complete or partial curves (thesis 4.2.3).
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/curves/distribution.h"

namespace curvegp {

// A sample's curve is about mean + functions * scores.
struct Components {
  struct Curve {
    std::string name;
    // Ascending.
    Grid grid;
    Vector mean;
    // One per column. With one curve each has a mean square of 1 along the axis. Several curves
    // share their scores, and each counts in inverse proportion to its variance.
    Matrix functions;
    // Of a measured value about its reconstruction.
    double noise_variance = 0;
  };

  std::vector<Curve> curves = {};
  // The scores' variances, descending, and each as a share of all variance, noise included.
  Vector eigenvalues = {};
  Vector shares = {};
  // A column per sample: integrals for complete curves, and else conditional expectations.
  Matrix scores = {};
  // Whether the curves were so sparse that the mean and covariance are splines.
  bool smoothed = false;
  std::vector<std::string> notes = {};
};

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
