// The simultaneous expansion of two processes (Fontanella et al., section 2). With Q1 and Q2 their
// covariances between sites, and u_k the eigenvectors of Q1^(-1/2) Q2 Q1^(-1/2), the patterns
// w_k = Q1^(1/2) u_k give
//
//   Q1 = sum_k w_k w_k^T,   Q2 = sum_k ratio_k w_k w_k^T.
//
// Neither covariance is inverted. Both are taken on the leading eigenvectors of their sum, and
// whitened by that sum, which is well conditioned there even if each is singular.
#pragma once

#include <array>

#include "absl/status/statusor.h"
#include "curvegp/core/coupled/anomalies.h"

namespace curvegp {

inline constexpr Index kMaxPatterns = 20;

// Each matrix has a column for each pattern, and each vector an entry. The patterns that explain
// the most variance come first.
struct Patterns {
  // The sites where both processes are recorded.
  Indices sites = {};
  // w_k, with a row for each of `sites`, in the first process's unit. Its largest entry is
  // positive.
  Matrix weights = {};
  // The variance of a pattern's coefficient in the second process. In the first it is 1.
  Vector ratios = {};
  // For each process, the fraction of its variance over `sites` that each pattern explains.
  std::array<Vector, 2> shares = {};
  // The coefficients at one time are dual_basis^T times the anomalies.
  Matrix dual_basis = {};
};

struct Expansion {
  std::array<Anomalies, 2> anomalies;
  Patterns patterns;
};

// A `count` of zero keeps the patterns that stand above the noise. There are fewer than `count` if
// the covariances have no more.
absl::StatusOr<Expansion> ComputeExpansion(const Network& network, Index count,
                                           const Cancelled& cancelled = {});

}  // namespace curvegp
