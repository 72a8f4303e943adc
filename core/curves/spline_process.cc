#include "curvegp/core/curves/spline_process.h"

#include <cmath>

#include "curvegp/core/symmetric_eigen.h"

namespace curvegp {
namespace {

constexpr int kMostRounds = 200;
// A smaller gain in log likelihood per reading ends the search.
constexpr double kTolerance = 2e-5;
constexpr double kSmallestNoise = 1e-8;

// Inverts a small positive definite matrix in place by sweeps, where a call to LAPACK would take
// longer than the work. Returns its log determinant.
double Invert(Eigen::Ref<Matrix> matrix, Eigen::Ref<Vector> column) {
  double log_determinant = 0;
  for (Index k = 0; k < matrix.rows(); ++k) {
    const double pivot = matrix(k, k);
    log_determinant += std::log(pivot);
    column = matrix.col(k) / pivot;
    for (Index j = 0; j < matrix.cols(); ++j) matrix.col(j) -= (pivot * column[j]) * column;
    matrix.col(k) = column;
    matrix.row(k) = column;
    matrix(k, k) = -1 / pivot;
  }
  matrix = -matrix;
  return log_determinant;
}

}  // namespace

// With B a sample's splines, V = B covariance B^T + noise, a = V^-1 (values - B mean) and
// W = a a^T - V^-1, these are the sums over samples of B^T a, B^T W B and W's diagonal.
struct SplineProcess::Gradients {
  Vector mean;
  Matrix covariance;
  Vector noise;
  Vector readings;
  double log_likelihood = 0;
};

// Starts from smooth, independent curves.
SplineProcess::SplineProcess(Index curves, Index splines)
    : splines_(splines),
      mean_(Vector::Zero(curves * splines)),
      noise_(Vector::Constant(curves, 0.1)) {
  covariance_ = Matrix::NullaryExpr(mean_.size(), mean_.size(), [&](Index i, Index j) {
    const double lag = 3 * static_cast<double>(std::abs(i - j)) / static_cast<double>(splines - 3);
    return i / splines == j / splines ? (1 + lag) * std::exp(-lag) : 0;
  });
}

SplineProcess SplineProcess::Fit(Index curves, Index splines, std::span<const Sample> samples) {
  SplineProcess process(curves, splines);
  const double count = static_cast<double>(samples.size());
  double before = -HUGE_VAL;
  for (int round = 0; round < kMostRounds; ++round) {
    const Gradients gradients = process.Differentiate(samples);
    if (!(gradients.log_likelihood - before > kTolerance * gradients.readings.sum())) break;
    before = gradients.log_likelihood;
    process.Update(gradients, count);
  }
  return process;
}

double SplineProcess::LogLikelihood(std::span<const Sample> samples) const {
  return Differentiate(samples).log_likelihood;
}

SplinePoint SplineProcess::At(Index curve, double coordinate) const {
  SplinePoint at(coordinate, splines_);
  at.first += curve * splines_;
  return at;
}

Matrix SplineProcess::Root() const {
  const Eigenpairs pairs = LeadingEigenpairs(covariance_, mean_.size(), 0);
  return pairs.vectors * pairs.values.cwiseSqrt().asDiagonal();
}

SplineProcess::Gradients SplineProcess::Differentiate(std::span<const Sample> samples) const {
  const Index size = mean_.size();
  Gradients sums{Vector::Zero(size), Matrix::Zero(size, size), Vector::Zero(noise_.size()),
                 Vector::Zero(noise_.size())};
  const Index most = std::ssize(*std::ranges::max_element(samples, {}, &Sample::size));
  Matrix square(most, most);
  Matrix columns(most, 2);
  Vector spread(size);
  std::vector<SplinePoint> at;
  for (const Sample& sample : samples) {
    const Index count = std::ssize(sample);
    auto inverse = square.topLeftCorner(count, count);
    auto errors = columns.col(0).head(count);
    auto solved = columns.col(1).head(count);
    at.clear();
    for (Index i = 0; i < count; ++i) {
      at.push_back(At(sample[i].curve, sample[i].coordinate));
      errors[i] = sample[i].value - at[i].Of(mean_);
      spread = covariance_.middleCols<4>(at[i].first).lazyProduct(at[i].weights);
      for (Index j = 0; j <= i; ++j) inverse(i, j) = inverse(j, i) = at[j].Of(spread);
      inverse(i, i) += noise_[sample[i].curve];
    }
    sums.log_likelihood -= Invert(inverse, solved) / 2;
    for (Index i = 0; i < count; ++i) solved[i] = inverse.col(i).dot(errors);
    sums.log_likelihood -= solved.dot(errors) / 2;
    for (Index i = 0; i < count; ++i) {
      spread.setZero();
      for (Index j = 0; j < count; ++j) {
        spread.segment<4>(at[j].first) += (solved[i] * solved[j] - inverse(j, i)) * at[j].weights;
      }
      sums.covariance.middleCols<4>(at[i].first) += spread.lazyProduct(at[i].weights.transpose());
      sums.mean.segment<4>(at[i].first) += solved[i] * at[i].weights;
      sums.noise[sample[i].curve] += solved[i] * solved[i] - inverse(i, i);
      ++sums.readings[sample[i].curve];
    }
  }
  return sums;
}

void SplineProcess::Update(const Gradients& gradients, double samples) {
  const Vector move = covariance_ * gradients.mean / samples;
  const Matrix change = covariance_ * gradients.covariance * covariance_ / samples;
  mean_ += move;
  covariance_ += (change + change.transpose()) / 2 - move * move.transpose();
  noise_.array() +=
      noise_.array().square() * gradients.noise.array() / gradients.readings.array().max(1);
  noise_ = noise_.cwiseMax(kSmallestNoise);
}

}  // namespace curvegp
