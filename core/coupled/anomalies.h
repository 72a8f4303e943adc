// A process less each site's mean over time, with its gaps filled well enough to take covariances.
#pragma once

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/coupled/network.h"

namespace curvegp {

struct Anomalies {
  // The sites that have enough values to learn from, in ascending order.
  Indices sites = {};
  // The times at which any of them has a value.
  Indices times = {};
  Vector means = {};
  // A row for each of `times`, and a column for each of `sites`.
  Matrix values = {};

  // The columns of `values` that belong to `some` of the sites.
  Indices ColumnsOf(const Indices& some) const;
};

// Fills gaps from the other sites at the same time, by regularised iterative PCA. Unlike a
// covariance of pairwise complete times, that stays positive semi-definite, and a site that misses
// a season keeps its true mean.
absl::StatusOr<Anomalies> FindAnomalies(const Series& series, const Cancelled& cancelled);

}  // namespace curvegp
