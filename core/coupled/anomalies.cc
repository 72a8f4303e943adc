#include "curvegp/core/coupled/anomalies.h"

#include <algorithm>

#include "curvegp/core/curves/basis.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr Index kLargestRank = 12;
constexpr int kMostRounds = 100;
// Imputation stops when the filled cells change by less than this many standard deviations (RMS).
constexpr double kTolerance = 1e-3;

// Each site's mean, plus each time's mean departure from those.
Matrix AdditiveFit(const Matrix& values) {
  const Eigen::ArrayXX<bool> seen = values.array().isFinite();
  const Eigen::ArrayXXd counts = seen.cast<double>();
  const Eigen::RowVectorXd levels =
      seen.select(values, 0).colwise().sum().array() / counts.colwise().sum();
  const Vector shifts =
      seen.select(values.rowwise() - levels, 0).rowwise().sum().array() / counts.rowwise().sum();
  return shifts.replicate(1, values.cols()).rowwise() + levels;
}

// The leading components of `centred`, each shrunk by the share that is noise.
Matrix Denoise(const Matrix& centred) {
  const Index smaller = std::min(centred.rows(), centred.cols());
  const Matrix basis = PrincipalComponents(centred, Vector::Ones(centred.rows()),
                                           std::min(kLargestRank, smaller / 2));
  if (basis.cols() == 0) return centred;
  const Matrix scores = basis.transpose() * centred;
  const Eigen::ArrayXd energies = scores.rowwise().squaredNorm();
  const double noise =
      (centred.squaredNorm() - energies.sum()) / static_cast<double>(smaller - basis.cols());
  return basis * (1 - noise / energies).max(0).matrix().asDiagonal() * scores;
}

absl::StatusOr<Matrix> ImputeByIterativePca(const Matrix& values, const Cancelled& cancelled) {
  const Eigen::ArrayXX<bool> seen = values.array().isFinite();
  const auto missing = static_cast<double>(seen.size() - seen.count());
  if (missing == 0) return values;
  Matrix filled = seen.select(values, AdditiveFit(values));
  for (int round = 0; round < kMostRounds; ++round) {
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
    const Eigen::RowVectorXd means = filled.colwise().mean();
    const Matrix centred = filled.rowwise() - means;
    const Matrix next = seen.select(values, Denoise(centred).rowwise() + means);
    const double change = (next - filled).squaredNorm() / missing;
    filled = next;
    if (change <= kTolerance * kTolerance * centred.array().square().mean()) break;
  }
  return filled;
}

}  // namespace

Indices Anomalies::ColumnsOf(const Indices& some) const {
  Indices columns;
  for (const Index site : some) {
    columns.push_back(std::ranges::lower_bound(sites, site) - sites.begin());
  }
  return columns;
}

absl::StatusOr<Anomalies> FindAnomalies(const Series& series, const Cancelled& cancelled) {
  Anomalies anomalies{.sites = series.RecordedSites(), .times = FirstIndices(series.times.size())};
  const Matrix recorded = series.values(Eigen::indexing::all, anomalies.sites);
  std::erase_if(anomalies.times, [&](Index t) { return recorded.row(t).array().isNaN().all(); });
  CURVEGP_ASSIGN_OR_RETURN(
      anomalies.values,
      ImputeByIterativePca(recorded(anomalies.times, Eigen::indexing::all), cancelled));
  anomalies.means = anomalies.values.colwise().mean();
  anomalies.values.rowwise() -= anomalies.means.transpose();
  return anomalies;
}

}  // namespace curvegp
