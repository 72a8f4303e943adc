// Conditioning a prior on targets, exactly or in low rank. The prior covariance is a constant plus
// a sum of kernels, each on features of its own.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/gp/noise.h"
#include "curvegp/core/gp/posterior.h"

namespace curvegp {

// One entry per training row.
struct Observations {
  Vector targets;
  Noise noise;
  NoiseVariances variances;
};

struct Conditioned {
  Posterior posterior;
  double negative_log_likelihood;
  // Each target as predicted without its group. The variance includes noise.
  Marginals held_out;
};

// Holds the work that does not depend on the observations, so it can be conditioned many times.
class Solver {
 public:
  virtual ~Solver() = default;

  // For each kernel, the features that the posterior is expanded on.
  virtual const std::vector<Points>& basis() const = 0;

  // `groups` are held out in turn. If the noise has groups, they must be these. InvalidArgument if
  // the covariance is not positive definite. Thread-safe.
  virtual absl::StatusOr<Conditioned> Condition(const Observations& observations,
                                                const Groups& groups) const = 0;
};

// The basis is every row: O(n^3) time and O(n^2) memory. With no groups, none is held out.
std::unique_ptr<Solver> ExactSolver(const std::vector<Kernel>& kernels,
                                    std::vector<Features> features);

// For each kernel, the features of some training rows. Several threads call it at once.
using FeatureSource = std::function<std::vector<Features>(const std::vector<Index>& rows)>;

// The basis is the m rows of `inducing` that the others do not span: O(n m^2) time and O(m^2)
// memory. Groups of several rows are held out in up to ten folds. Conditioning polls `cancelled`
// between blocks of rows.
absl::StatusOr<std::unique_ptr<Solver>> LowRankSolver(std::vector<Kernel> kernels,
                                                      FeatureSource source,
                                                      const std::vector<Index>& inducing,
                                                      Cancelled cancelled = {});

}  // namespace curvegp
