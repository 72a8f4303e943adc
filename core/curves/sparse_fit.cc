#include "curvegp/core/curves/sparse_fit.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "Eigen/Cholesky"
#include "curvegp/core/curves/clusters.h"
#include "curvegp/core/curves/spline_process.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr size_t kFolds = 3;
constexpr Index kMostMeanSplines = 100;
constexpr Index kSplineCounts[] = {4, 5, 6, 8, 11, 15, 20, 28};
// The limit on the splines of all curves together.
constexpr Index kMostSplines = 128;
// Fitting the covariance is cubic in a sample's readings, so it uses at most this many of each
// sample, and about this many pairs of readings in all.
constexpr size_t kMostReadings = 64;
constexpr size_t kMostPairsOfReadings = 400'000;
// A component with less than this share of the variance is left to the noise.
constexpr double kSmallestShare = 1e-6;

// The normal equations of the least-squares fit of one curve's mean.
struct NormalEquations {
  Matrix left;
  Vector right;
};

Vector SolvePenalized(NormalEquations equations, double penalty) {
  const Eigen::Vector3d second_difference(1, -2, 1);
  for (Index i = 0; i + 2 < equations.right.size(); ++i) {
    equations.left.block<3, 3>(i, i) += penalty * second_difference * second_difference.transpose();
  }
  equations.left.diagonal().array() += 1e-9;
  return equations.left.llt().solve(equations.right);
}

// The spline coefficients of the mean of curve `c`.
Vector SmoothMean(const Layout& layout, size_t c, std::span<const Readings> samples) {
  const Index count = std::clamp<Index>(layout.axes()[c].size(), 4, kMostMeanSplines);
  NormalEquations all{Matrix::Zero(count, count), Vector::Zero(count)};
  std::array<NormalEquations, kFolds> folds = {all, all, all};
  for (size_t i = 0; i < samples.size(); ++i) {
    for (const Reading& reading : samples[i]) {
      if (layout.CurveOf(reading.row) != c) continue;
      const SplinePoint at(reading.coordinate, count);
      for (NormalEquations* sums : {&all, &folds[i % kFolds]}) {
        sums->left.block<4, 4>(at.first, at.first) += at.weights * at.weights.transpose();
        sums->right.segment<4>(at.first) += reading.value * at.weights;
      }
    }
  }
  // The splines sum to 1, so the overall mean can be subtracted here and added back at the end. A
  // large offset then costs no precision.
  const double level = all.right.sum() / std::max(all.left.sum(), 1.0);
  all.right -= level * all.left.rowwise().sum();
  for (NormalEquations& fold : folds) fold.right -= level * fold.left.rowwise().sum();

  std::pair<double, double> best = {HUGE_VAL, 1};
  for (int power = 14; power >= -6; --power) {
    const double penalty = std::pow(10, power / 2.0);
    double error = 0;
    for (const auto& [left, right] : folds) {
      const Vector fitted = SolvePenalized({all.left - left, all.right - right}, penalty);
      error += fitted.dot(left * fitted - 2 * right);
    }
    best = std::min(best, {error, penalty});
  }
  return SolvePenalized(all, best.second).array() + level;
}

struct Standardized {
  std::vector<SplineProcess::Sample> samples;
  // By curve: the spline coefficients of the mean, and the variance around it.
  std::vector<Vector> means;
  Vector variances;
};

Standardized Standardize(const Layout& layout, std::span<const Readings> samples) {
  Standardized data{{}, {}, Vector::Zero(std::ssize(layout.axes()))};
  for (size_t c = 0; c < layout.axes().size(); ++c)
    data.means.push_back(SmoothMean(layout, c, samples));
  Vector counts = data.variances;
  for (const Readings& readings : samples) {
    SplineProcess::Sample& sample = data.samples.emplace_back();
    const size_t kept = std::min(readings.size(), kMostReadings);
    for (size_t k = 0; k < kept; ++k) {
      const Reading& reading = readings[(k * readings.size() + data.samples.size() % kept) / kept];
      const Index c = static_cast<Index>(layout.CurveOf(reading.row));
      const Vector& mean = data.means[c];
      const double deviation =
          reading.value - SplinePoint(reading.coordinate, mean.size()).Of(mean);
      sample.push_back({c, reading.coordinate, deviation});
      data.variances[c] += (deviation * deviation - data.variances[c]) / ++counts[c];
    }
  }
  data.variances = (data.variances.array() > 0).select(data.variances, 1);
  for (SplineProcess::Sample& sample : data.samples) {
    for (SplineProcess::Point& point : sample)
      point.value /= std::sqrt(data.variances[point.curve]);
  }
  return data;
}

// An evenly spaced subset of `samples` that has about kMostPairsOfReadings pairs of readings, or
// all of them if they have fewer.
std::vector<SplineProcess::Sample> SubsampleToBudget(
    const std::vector<SplineProcess::Sample>& samples) {
  size_t pairs = 0;
  for (const SplineProcess::Sample& sample : samples) pairs += sample.size() * sample.size();
  const size_t count = std::min(samples.size(), samples.size() * kMostPairsOfReadings / pairs);
  std::vector<SplineProcess::Sample> kept;
  for (size_t i = 0; i < count; ++i) kept.push_back(samples[i * samples.size() / count]);
  return kept;
}

// Tries more and more splines, until twice in a row held-out samples become no likelier.
absl::StatusOr<Index> ChooseSplineCount(Index curves,
                                        const std::vector<SplineProcess::Sample>& samples,
                                        const Cancelled& cancelled) {
  Index best = kSplineCounts[0];
  double best_likelihood = -HUGE_VAL;
  int failures = 0;
  for (const Index count : kSplineCounts) {
    if (failures == 2 || count * curves > kMostSplines) break;
    double likelihood = 0;
    for (size_t fold = 0; fold < std::min(kFolds, samples.size()); ++fold) {
      CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
      std::vector<SplineProcess::Sample> training;
      std::vector<SplineProcess::Sample> test;
      for (size_t i = 0; i < samples.size(); ++i)
        (i % kFolds == fold ? test : training).push_back(samples[i]);
      likelihood += SplineProcess::Fit(curves, count, training).LogLikelihood(test);
    }
    if (likelihood > best_likelihood) {
      best = count;
      best_likelihood = likelihood;
      failures = 0;
    } else {
      ++failures;
    }
  }
  return best;
}

}  // namespace

absl::StatusOr<CurveDistribution> FitSparseDistribution(const Layout& layout,
                                                        std::span<const Readings> samples,
                                                        const Cancelled& cancelled) {
  const Standardized data = Standardize(layout, samples);
  const Index curves = data.variances.size();
  const std::vector<SplineProcess::Sample> fitted = SubsampleToBudget(data.samples);
  CURVEGP_ASSIGN_OR_RETURN(const Index splines, ChooseSplineCount(curves, fitted, cancelled));
  const SplineProcess process = SplineProcess::Fit(curves, splines, fitted);

  CurveDistribution distribution{.center = Vector(layout.points()),
                                 .scale = PointScales(layout, data.variances),
                                 .residual = Vector(layout.points()),
                                 .persistence = Vector::Zero(layout.points()),
                                 .smooths = true};
  const Matrix root = process.Root();
  Matrix scaled(layout.points(), root.cols());
  for (Index c = 0, row = 0; c < curves; ++c) {
    const Axis& axis = layout.axes()[c];
    for (Index i = 0; i < axis.size(); ++i, ++row) {
      const double t = axis.coordinates()[i];
      const SplinePoint at = process.At(c, t);
      distribution.center[row] = SplinePoint(t, data.means[c].size()).Of(data.means[c]) +
                                 std::sqrt(data.variances[c]) * at.Of(process.mean());
      scaled.row(row) =
          std::sqrt(axis.weights()[i]) * at.weights.transpose() * root.middleRows<4>(at.first);
      distribution.residual[row] = std::sqrt(axis.weights()[i] * process.noise()[c]);
    }
  }
  SetComponents(scaled, 1, CurveDistribution::kMostComponents, distribution);
  const Index kept =
      (distribution.variances.array() > kSmallestShare * distribution.variances.sum()).count();
  distribution.variances.conservativeResize(kept);
  distribution.components.conservativeResize(kept, Eigen::NoChange);
  distribution.clusters = {OverallCluster(distribution.variances)};
  return distribution;
}

}  // namespace curvegp
