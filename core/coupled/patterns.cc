#include "curvegp/core/coupled/patterns.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/axis.h"
#include "curvegp/core/status.h"
#include "curvegp/core/symmetric_eigen.h"

namespace curvegp {
namespace {

constexpr Index kMaxDefaultPatterns = 12;
// A variance below this fraction of the largest is rounding error. It also stands for the variance
// of a pattern that one process lacks, so that every ratio is finite.
constexpr double kNegligible = 1e-12;

// Gavish and Donoho's threshold for the singular values of a noisy matrix, from their median.
Index CountAboveNoise(const Vector& variances, Index sites, Index times) {
  const auto [smaller, larger] = std::minmax(sites, times);
  const double shape = static_cast<double>(smaller) / static_cast<double>(larger);
  const double factor = ((0.56 * shape - 0.95) * shape + 1.82) * shape + 1.43;
  const double median = smaller / 2 < variances.size() ? variances[smaller / 2] : 0;
  return std::clamp<Index>((variances.array() > factor * factor * median).count(), 1,
                           kMaxDefaultPatterns);
}

void SortAndOrient(Patterns& patterns) {
  Indices order = FirstIndices(patterns.ratios.size());
  std::ranges::stable_sort(order, std::greater(),
                           [&](Index k) { return patterns.shares[0][k] + patterns.shares[1][k]; });
  const Vector signs = Vector::NullaryExpr(patterns.ratios.size(), [&](Index k) {
    const auto weights = patterns.weights.col(order[k]);
    return weights.maxCoeff() < -weights.minCoeff() ? -1.0 : 1.0;
  });
  for (Matrix* columns : {&patterns.weights, &patterns.dual_basis}) {
    *columns = Matrix((*columns)(Eigen::indexing::all, order)) * signs.asDiagonal();
  }
  for (Vector* entries : {&patterns.ratios, &patterns.shares[0], &patterns.shares[1]}) {
    *entries = Vector((*entries)(order));
  }
}

// Process p has the covariance Q_p = totals[p] roots[p]^T roots[p], where roots[p]^T roots[p] has a
// trace of 1. That makes the result independent of either process's unit.
Patterns Diagonalize(const std::array<Matrix, 2>& roots, const std::array<double, 2>& totals,
                     Index count) {
  const Index sites = roots[0].cols();
  const Eigenpairs sum = LeadingEigenpairs(
      roots[0].transpose() * roots[0] + roots[1].transpose() * roots[1], sites, kNegligible);
  if (count == 0) count = CountAboveNoise(sum.values, sites, roots[0].rows() + roots[1].rows());
  count = std::min(count, sum.values.size());
  const Vector stddevs = sum.values.head(count).cwiseSqrt();
  const Matrix whitener = sum.vectors.leftCols(count) * stddevs.cwiseInverse().asDiagonal();

  // Once whitened, the two covariances add up to the identity and so share their eigenvectors.
  // Adding the identity keeps the eigenvectors along which the first process has no variance.
  const Matrix first = roots[0] * whitener;
  const Matrix rotation =
      LeadingEigenpairs(first.transpose() * first + Matrix::Identity(count, count), count, 0)
          .vectors;
  const Matrix shapes = sum.vectors.leftCols(count) * stddevs.asDiagonal() * rotation;
  const Matrix dual_basis = whitener * rotation;

  Patterns patterns;
  std::array<Vector, 2> variances;
  for (const int p : {0, 1}) {
    const Vector parts = (roots[p] * dual_basis).colwise().squaredNorm().cwiseMax(kNegligible);
    patterns.shares[p] = parts.cwiseProduct(shapes.colwise().squaredNorm().transpose());
    variances[p] = totals[p] * parts;
  }
  patterns.ratios = variances[1].cwiseQuotient(variances[0]);
  patterns.weights = shapes * variances[0].cwiseSqrt().asDiagonal();
  patterns.dual_basis = dual_basis * variances[0].cwiseSqrt().cwiseInverse().asDiagonal();
  SortAndOrient(patterns);
  return patterns;
}

}  // namespace

absl::StatusOr<Expansion> ComputeExpansion(const Network& network, Index count,
                                           const Cancelled& cancelled) {
  if (count < 0 || count > kMaxPatterns) {
    return InvalidArgument("the number of patterns is {}, but must be from 1 to {}", count,
                           kMaxPatterns);
  }
  const Indices paired = network.PairedSites();
  Expansion expansion;
  std::array<Matrix, 2> roots;
  std::array<double, 2> totals{};
  for (const int p : {0, 1}) {
    Anomalies& anomalies = expansion.anomalies[p];
    CURVEGP_ASSIGN_OR_RETURN(anomalies, FindAnomalies(network.series[p], cancelled));
    roots[p] = anomalies.values(Eigen::indexing::all, anomalies.ColumnsOf(paired));
    totals[p] = roots[p].squaredNorm() / static_cast<double>(roots[p].rows() - 1);
    if (!(std::sqrt(totals[p]) > kNegligible * anomalies.means.norm())) {
      return InvalidArgument("{} does not vary over time, so it has no patterns",
                             CurveLabel(network.series[p].name));
    }
    roots[p].normalize();
  }
  expansion.patterns = Diagonalize(roots, totals, count);
  expansion.patterns.sites = paired;
  if (!expansion.patterns.ratios.allFinite()) {
    return InvalidArgument("the variance ratios overflow. Rescale one of the curves.");
  }
  return expansion;
}

}  // namespace curvegp
