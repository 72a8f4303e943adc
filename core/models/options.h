// What can be asked of training. The defaults are the most accurate choice that we know.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "curvegp/core/cancelled.h"
#include "curvegp/core/curves/common_axis.h"
#include "curvegp/core/dataset/target_transform.h"

namespace curvegp {

enum class MeanFunction { kConstant, kLinear };
enum class BasisKind { kPrincipalComponents, kCosine, kBSpline };
enum class CoefficientPrior { kGaussian, kLaplace };
// Automatic is exact for up to kMostRowsForExact samples.
enum class SolverKind { kAutomatic, kExact, kLowRank };

inline constexpr Index kMostRowsForExact = 3000;
// The exact solver's memory grows with the square of the samples, so it refuses more than this.
inline constexpr Index kMaxExactSamples = 10'000;
inline constexpr int kMaxRestarts = 100;
inline constexpr int kMaxComponents = 500;

struct FamilyOptions {
  // A kernel expression (see kernel_expression.h). Empty means the family's own.
  std::string kernel = {};
  // Its coefficients are integrated out.
  MeanFunction mean = MeanFunction::kLinear;
  // False gives maximum likelihood rather than MAP.
  bool hyperpriors = true;
  // Further starts of each hyperparameter search. With 0, it restarts only if it finds mostly
  // noise.
  int restarts = 0;

  // For ind, fam, scores, leading and cofs, of which cofs always takes cosines.
  BasisKind basis = BasisKind::kPrincipalComponents;
  // The most basis functions per curve. 0 means the family's own number.
  int components = 0;

  // For ind: the prior on beta, and whether several curves have a link each (thesis 5.21) or share
  // one (5.20).
  CoefficientPrior coefficient_prior = CoefficientPrior::kGaussian;
  bool additive_link = false;
  // For fam: the most scores that interact (thesis 5.32).
  int order = 1;
};

struct TrainOptions {
  // "auto" averages the families that suit the data. Families() lists the other names.
  std::string model = "auto";
  // See preprocessing.h. Empty lets training choose.
  std::string preprocessing = {};
  // Empty means every curve.
  std::vector<std::string> curves = {};
  std::vector<std::string> covariates = {};
  RangeFilter ranges = {};
  TargetTransform transform = {};
  // Of the answers. If unset, a target that is never negative in training is bounded below by zero.
  std::optional<Bounds> bounds = {};
  FamilyOptions family = {};
  SolverKind solver = SolverKind::kAutomatic;
  uint64_t seed = 0;

  // Called with the share of the work that is done, from one thread at a time.
  std::function<void(double)> progress = {};
  // Once this returns true, and keeps doing so, training soon ends with Cancelled.
  Cancelled cancelled = {};
  // The most threads to use, which does not change the model. 0 allows one for each processor that
  // the affinity mask and the cgroup's quota give.
  int threads = 0;
};

}  // namespace curvegp
