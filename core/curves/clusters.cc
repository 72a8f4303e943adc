#include "curvegp/core/curves/clusters.h"

#include <algorithm>

#include "Eigen/Cholesky"
#include "curvegp/core/curves/basis.h"

namespace curvegp {
namespace {

using Cluster = CurveDistribution::Cluster;
using Members = std::vector<Index>;

constexpr Index kMostClusters = 6;
constexpr Index kSamplesPerCluster = 60;
constexpr int kReassignments = 5;
// A cluster's covariance borrows this many samples' worth of the clusters' pooled covariance.
constexpr double kBorrowedSamples = 20;
constexpr double kRidge = 0.02;
// The overall Gaussian keeps this weight, for a sample that lies between the clusters.
constexpr double kOverallWeight = 0.1;

Vector MeanOf(const Matrix& scores, const Members& members) {
  return scores(Eigen::indexing::all, members).rowwise().mean();
}

Matrix Deviations(const Matrix& scores, const Members& members) {
  return scores(Eigen::indexing::all, members).colwise() - MeanOf(scores, members);
}

// The assignment step of k-means. A cluster that is left empty is dropped.
std::vector<Members> Reassign(const Matrix& scores, const Matrix& means) {
  std::vector<Members> clusters(means.cols());
  for (Index i = 0; i < scores.cols(); ++i) {
    Index nearest = 0;
    (means.colwise() - scores.col(i)).colwise().squaredNorm().minCoeff(&nearest);
    clusters[nearest].push_back(i);
  }
  std::erase_if(clusters, [](const Members& members) { return members.empty(); });
  return clusters;
}

Matrix Means(const Matrix& scores, const std::vector<Members>& clusters) {
  Matrix means(scores.rows(), clusters.size());
  for (Index c = 0; c < means.cols(); ++c) means.col(c) = MeanOf(scores, clusters[c]);
  return means;
}

// Splits the widest cluster along its longest direction, which needs no random start.
void SplitWidest(const Matrix& scores, std::vector<Members>& clusters) {
  const auto widest = std::ranges::max_element(
      clusters, {}, [&](const Members& members) { return Deviations(scores, members).norm(); });
  const Matrix direction =
      PrincipalComponents(Deviations(scores, *widest), Vector::Ones(scores.rows()), 1);
  if (direction.cols() == 0) return;
  const Vector middle = MeanOf(scores, *widest);
  const Vector step = 1e-3 * direction.col(0);
  Matrix means = Means(scores, clusters);
  means.col(widest - clusters.begin()) = middle - step;
  means.conservativeResize(Eigen::NoChange, means.cols() + 1);
  means.rightCols(1) = middle + step;
  for (int round = 0; round < kReassignments; ++round) {
    clusters = Reassign(scores, means);
    means = Means(scores, clusters);
  }
}

}  // namespace

std::vector<Cluster> FindClusters(const Matrix& scores, const Vector& variances) {
  std::vector<Cluster> mixture = {OverallCluster(variances)};
  const Index wanted = std::min(kMostClusters, scores.cols() / kSamplesPerCluster);
  if (wanted < 2) return mixture;
  std::vector<Members> clusters = Reassign(scores, Matrix::Zero(scores.rows(), 1));
  for (Index c = 1; c < wanted; ++c) SplitWidest(scores, clusters);

  const double count = static_cast<double>(scores.cols());
  std::vector<Matrix> scatters;
  Matrix pooled = Matrix::Zero(scores.rows(), scores.rows());
  for (const Members& members : clusters) {
    const Matrix deviations = Deviations(scores, members);
    pooled += scatters.emplace_back(deviations * deviations.transpose()) / count;
  }
  pooled.diagonal() += kRidge * pooled.diagonal() + 1e-6 * variances;

  mixture.front().weight = kOverallWeight;
  for (size_t c = 0; c < clusters.size(); ++c) {
    const double size = static_cast<double>(clusters[c].size());
    const Matrix covariance = (scatters[c] + kBorrowedSamples * pooled) / (size + kBorrowedSamples);
    mixture.push_back({(1 - kOverallWeight) * size / count, MeanOf(scores, clusters[c]),
                       covariance.llt().matrixL()});
  }
  return mixture;
}

Cluster OverallCluster(const Vector& variances) {
  return {1, Vector::Zero(variances.size()), variances.cwiseSqrt().asDiagonal()};
}

}  // namespace curvegp
