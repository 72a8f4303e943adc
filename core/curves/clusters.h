#pragma once

#include <vector>

#include "curvegp/core/curves/distribution.h"

namespace curvegp {

// A mixture of Gaussians for principal component `scores`, which have a column per sample and the
// given `variances`. Real curves fall into regimes, such as a cell's temperatures, within which a
// few points say more about the rest. With few samples it is one Gaussian.
std::vector<CurveDistribution::Cluster> FindClusters(const Matrix& scores, const Vector& variances);

// A single zero-mean Gaussian for all the scores, with these `variances`.
CurveDistribution::Cluster OverallCluster(const Vector& variances);

}  // namespace curvegp
