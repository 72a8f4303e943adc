#include "curvegp/core/curves/completion.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "Eigen/Cholesky"
#include "curvegp/core/curves/hermite.h"

namespace curvegp {
namespace {

using Cluster = CurveDistribution::Cluster;

// The degrees of freedom of the Student's t that weights the clusters and widens the imputations,
// which makes both robust to readings that fit badly.
constexpr double kDegreesOfFreedom = 6;

Matrix Normals(Index rows, Index columns, std::mt19937_64& engine) {
  std::normal_distribution<double> normal;
  return Matrix::NullaryExpr(rows, columns, [&] { return normal(engine); });
}

// Random orthogonal directions, scaled so that their second moments are exactly those of a standard
// normal.
const Matrix& Directions() {
  static const Matrix kDirections = [] {
    std::mt19937_64 engine(Completion::kPairs);
    const Matrix normals = Normals(Completion::kPairs, Completion::kPairs, engine);
    const Matrix moments = normals * normals.transpose() / Completion::kPairs;
    return Matrix(moments.llt().matrixL().solve(normals));
  }();
  return kDirections;
}

double Distance(const Layout& layout, const Reading& reading) {
  const auto [axis, point] = layout.PointAt(reading.row);
  return std::abs(reading.coordinate - axis.coordinates()[point]);
}

// Keeps only the nearest reading to each row. The residual has one value per row, so it cannot
// match two readings there.
void KeepNearest(const Layout& layout, Readings& readings) {
  size_t kept = 0;
  for (const Reading reading : readings) {
    if (kept == 0 || readings[kept - 1].row != reading.row) {
      readings[kept++] = reading;
    } else if (Distance(layout, reading) < Distance(layout, readings[kept - 1])) {
      readings[kept - 1] = reading;
    }
  }
  readings.resize(kept);
}

// A reading between grid points is interpolated as a weighted sum of four rows, from `first` on.
struct Stencil {
  Index first;
  Eigen::Vector4d weights;
};

Stencil StencilOf(const Layout& layout, const Reading& reading) {
  const auto [axis, point] = layout.PointAt(reading.row);
  const Span segment = *(std::ranges::upper_bound(axis.segments(), point, {}, &Span::first) - 1);
  const auto t = Rows(axis.coordinates(), segment);
  const Index nearest = point - segment.first;
  if (segment.size == 1 || t[nearest] == reading.coordinate) return {reading.row, {1, 0, 0, 0}};
  const Index piece =
      std::clamp<Index>(reading.coordinate < t[nearest] ? nearest - 1 : nearest, 0, t.size() - 2);
  const auto unit = [&](Index knot) { return Eigen::Vector4d::Unit(knot - piece + 1); };
  return {reading.row - nearest + piece - 1,
          Hermite<Eigen::Vector4d>(t, unit, piece, reading.coordinate)};
}

}  // namespace

Completion::Completion(const CurveDistribution& distribution, const Layout& layout,
                       Readings readings)
    : distribution_(distribution), readings_(std::move(readings)) {
  if (!distribution.smooths) KeepNearest(layout, readings_);
  SetObservationModel(layout);
  Condition();
}

void Completion::SetObservationModel(const Layout& layout) {
  const CurveDistribution& d = distribution_;
  loadings_.setZero(d.variances.size(), std::ssize(readings_));
  deviations_.resize(loadings_.cols());
  for (Index i = 0; i < loadings_.cols(); ++i) {
    const Index row = readings_[i].row;
    const double unit = d.scale[row] / d.residual[row];
    const auto [first, weights] = StencilOf(layout, readings_[i]);
    double deviation = readings_[i].value;
    for (Index j = 0; j < weights.size(); ++j) {
      if (weights[j] == 0) continue;
      deviation -= weights[j] * d.center[first + j];
      loadings_.col(i) += (weights[j] * unit / d.scale[first + j]) * d.components.col(first + j);
    }
    deviations_[i] = unit * deviation;
  }
}

void Completion::Condition() {
  // Whitens the Markov residual: subtracting from each reading what the previous one predicts of it
  // leaves independent errors of unit variance.
  Matrix loadings = loadings_;
  Vector deviations = deviations_;
  for (Index i = 1; i < loadings.cols() && !distribution_.smooths; ++i) {
    const Index after = readings_[i - 1].row + 1;
    const double correlation =
        distribution_.persistence.segment(after, readings_[i].row - after + 1).prod();
    const double innovation_stddev = std::sqrt(1 - correlation * correlation);
    loadings.col(i) = (loadings_.col(i) - correlation * loadings_.col(i - 1)) / innovation_stddev;
    deviations[i] = (deviations_[i] - correlation * deviations_[i - 1]) / innovation_stddev;
  }
  const Matrix information = loadings * loadings.transpose();

  const double degrees = kDegreesOfFreedom + static_cast<double>(readings_.size());
  Vector log_weights(distribution_.clusters.size());
  Vector variance_scales(log_weights.size());
  for (Index c = 0; c < log_weights.size(); ++c) {
    const Cluster& prior = distribution_.clusters[c];
    Matrix precision = prior.root.transpose() * information * prior.root;
    precision.diagonal().array() += 1;
    const Eigen::LLT<Matrix> factor(precision);
    const Vector errors = deviations - loadings.transpose() * prior.mean;
    const Matrix root = factor.matrixL().solve(prior.root.transpose()).transpose();
    const Vector pull = loadings * errors;
    const Vector shift = factor.solve(prior.root.transpose() * pull);
    const Vector move = prior.root * shift;
    clusters_.push_back({0, prior.mean + move, root});
    variance_scales[c] = (kDegreesOfFreedom + shift.squaredNorm() +
                          (errors - loadings.transpose() * move).squaredNorm()) /
                         degrees;
    log_weights[c] = std::log(prior.weight) - factor.matrixLLT().diagonal().array().log().sum() -
                     degrees / 2 * std::log(variance_scales[c]);
  }
  Vector weights = (log_weights.array() - log_weights.maxCoeff()).exp();
  weights /= weights.sum();
  for (Index c = 0; c < weights.size(); ++c) clusters_[c].weight = weights[c];
  stddev_inflation_ = std::sqrt(std::max(1.0, weights.dot(variance_scales)));
}

Vector Completion::Scores() const {
  Vector scores = Vector::Zero(loadings_.rows());
  for (const Cluster& cluster : clusters_) scores += cluster.weight * cluster.mean;
  return scores;
}

Vector Completion::Mean() const {
  return Curves(Scores().transpose(), Matrix::Zero(1, distribution_.center.size())).col(0);
}

Matrix Completion::Imputations(Index pairs, uint64_t seed) const {
  Matrix scores(2 * pairs, loadings_.rows());
  for (Index j = 0; j < pairs; ++j) {
    const Cluster& cluster = ClusterOf(j, pairs);
    const auto direction = Directions().col(static_cast<Index>((seed * pairs + j) % kPairs));
    const Vector step = stddev_inflation_ * (cluster.root * direction.head(scores.cols()));
    scores.row(j) = cluster.mean + step;
    scores.row(pairs + j) = cluster.mean - step;
  }
  const Index free = distribution_.smooths ? 0 : distribution_.center.size() - loadings_.cols();
  if (free == 0) return Curves(scores, {});
  std::mt19937_64 engine(seed);
  Matrix innovations(2 * pairs, free);
  innovations.topRows(pairs) = stddev_inflation_ * Normals(pairs, free, engine);
  innovations.bottomRows(pairs) = -innovations.topRows(pairs);
  return Curves(scores, innovations);
}

Vector Completion::Draw(uint64_t seed) const {
  std::mt19937_64 engine(seed);
  const Cluster& cluster = ClusterAt(std::uniform_real_distribution<double>()(engine));
  const Vector normals = Normals(loadings_.rows(), 1, engine);
  const Vector scores = cluster.mean + cluster.root * normals;
  return Curves(scores.transpose(), Normals(1, distribution_.center.size(), engine)).col(0);
}

double Completion::SmoothingResidual() const {
  if (!distribution_.smooths || readings_.empty()) return 0;
  // The readings' squared Mahalanobis distance has their count as its mean, however few they are.
  // Adding the t's degrees of freedom to both steadies the ratio, as one reading alone is often far
  // off by chance.
  const Vector scores = Scores();
  const double distance = scores.cwiseAbs2().cwiseQuotient(distribution_.variances).sum() +
                          (deviations_ - loadings_.transpose() * scores).squaredNorm();
  return (kDegreesOfFreedom + distance) /
         (kDegreesOfFreedom + static_cast<double>(readings_.size())) *
         distribution_.residual.squaredNorm();
}

const Cluster& Completion::ClusterAt(double quantile) const {
  for (const Cluster& cluster : clusters_) {
    quantile -= cluster.weight;
    if (quantile < 0) return cluster;
  }
  return clusters_.back();
}

Matrix Completion::Curves(const Matrix& scores, const Matrix& innovations) const {
  Matrix scaled = scores * distribution_.components;
  if (!distribution_.smooths) AddResiduals(scores, innovations, scaled);
  Matrix curves = scaled.transpose();
  for (auto curve : curves.colwise())
    curve = distribution_.center + curve.cwiseQuotient(distribution_.scale);
  return curves;
}

// Samples the residual's Markov chain as a bridge: it takes the observed value at each reading, and
// between readings it is conditioned on the previous row and the next reading.
void Completion::AddResiduals(const Matrix& scores, const Matrix& innovations,
                              Matrix& scaled) const {
  const Vector& persistence = distribution_.persistence;
  Matrix observed = -scores * loadings_;
  observed.rowwise() += deviations_.transpose();
  // The correlation of each row's residual with that of the next reading.
  Vector next_correlation = Vector::Zero(scaled.cols());
  for (const Reading& reading : readings_) next_correlation[reading.row] = 1;
  for (Index row = scaled.cols() - 2; row >= 0; --row) {
    if (next_correlation[row] != 1) {
      next_correlation[row] = persistence[row + 1] * next_correlation[row + 1];
    }
  }

  Vector state = Vector::Zero(scores.rows());
  for (Index row = 0, next = 0; row < scaled.cols(); ++row) {
    if (next_correlation[row] == 1) {
      state.head(observed.rows()) = observed.col(next++);
    } else {
      const double innovation_variance = 1 - std::pow(persistence[row], 2);
      const double gain = innovation_variance * next_correlation[row] /
                          (1 - std::pow(persistence[row] * next_correlation[row], 2));
      state *= persistence[row];
      if (gain != 0) state += gain * (observed.col(next) - next_correlation[row] * state);
      state += std::sqrt(innovation_variance * (1 - gain * next_correlation[row])) *
               innovations.col(row - next);
    }
    scaled.col(row) += distribution_.residual[row] * state;
  }
}

}  // namespace curvegp
