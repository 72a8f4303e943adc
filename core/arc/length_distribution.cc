#include "curvegp/core/arc/length_distribution.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "boost/math/special_functions/erf.hpp"
#include "boost/random/mersenne_twister.hpp"
#include "boost/random/normal_distribution.hpp"
#include "boost/random/sobol.hpp"
#include "curvegp/core/status.h"

namespace curvegp::arc {
namespace {

constexpr Index kPaths = 1 << 15;
constexpr Index kBatch = 512;
constexpr Index kTimes = 256;
// Each axis is drawn from the principal components of its covariance. Those with less than
// kSmallestComponent of the largest eigenvalue are dropped, and the first kSobolComponents are
// drawn quasi-randomly.
constexpr double kSmallestComponent = 1e-9;
constexpr Index kSobolComponents = 8;

// Stratified times, one in each of kTimes equal cells. Their places within the cells vary, so that
// no period aliases with them.
ArrayX SampleTimes(const SlopeProcess& process) {
  const double cell = process.duration() / kTimes;
  const double scatter = std::min(1.0, cell / process.shortest_lengthscale());
  return ArrayX::NullaryExpr(kTimes, [&](Index i) {
    const auto position = static_cast<double>(i);
    return cell * (position + 0.5 + scatter * (std::fmod(position * std::numbers::phi, 1) - 0.5));
  });
}

// A fixed sequence of standard normal vectors. The leading components of each axis come from a
// Sobol sequence, and the rest are pseudo-random.
class QuasiRandomNormals {
 public:
  explicit QuasiRandomNormals(Index axes)
      : sobol_(axes * kSobolComponents), points_(sobol_.dimension(), kBatch) {}

  void NextBatch() {
    // Each coordinate takes the multiples of 1 / kPaths, so centre them in their cells.
    using Fast = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    for (double& normal : points_.reshaped()) {
      const double cell = std::floor(std::ldexp(static_cast<double>(sobol_()), -64) * kPaths);
      normal = std::numbers::sqrt2 * boost::math::erf_inv((2 * cell + 1) / kPaths - 1, Fast());
    }
  }

  // Returns a row for each component and a column for each path of the batch.
  Matrix ForAxis(Index axis, Index components) {
    const Index axes = points_.rows() / kSobolComponents;
    return Matrix::NullaryExpr(components, kBatch, [&](Index i, Index j) {
      return i < kSobolComponents ? points_(i * axes + axis, j) : normal_(random_);
    });
  }

 private:
  boost::random::sobol sobol_;
  Matrix points_;
  boost::random::mt19937_64 random_;
  boost::random::normal_distribution<double> normal_;
};

// The time-averaged speed of each path, minus the lowest possible speed: 1 for a graph, 0 for a
// path.
absl::StatusOr<ArrayX> SampleExcessSpeeds(const SlopeProcess& process, const Cancelled& cancelled) {
  const SlopeSample sample = process.At(SampleTimes(process));
  std::vector<Matrix> roots;
  for (Matrix& covariance : process.Covariances(sample, sample)) {
    const Eigenpairs pairs = LeadingEigenpairs(std::move(covariance), kTimes, kSmallestComponent);
    roots.emplace_back(pairs.vectors * pairs.values.cwiseSqrt().asDiagonal());
  }
  QuasiRandomNormals normals(process.axes());
  const double offset = process.offset();
  ArrayX excess(kPaths);
  for (Index first = 0; first < kPaths; first += kBatch) {
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
    normals.NextBatch();
    Eigen::ArrayXXd squares = Eigen::ArrayXXd::Constant(kTimes, kBatch, 1e-300);
    for (Index k = 0; k < process.axes(); ++k) {
      const Matrix deviations = roots[k] * normals.ForAxis(k, roots[k].cols());
      squares += (deviations.colwise() + sample.projections[k].mean).array().square();
    }
    // sqrt(1 + x) - 1, without the cancellation.
    squares /= (offset + squares).sqrt() + offset;
    excess.segment(first, kBatch) = squares.colwise().mean();
  }
  return excess;
}

double RelativeStddev(const ArrayX& values) {
  const double mean = values.mean();
  return std::sqrt((values / mean - 1).square().mean());
}

// Transforms `values` to the given moments by a power and a factor, which unlike a shift keep every
// value positive.
ArrayX MatchMoments(ArrayX values, double mean, double stddev) {
  for (int step = 0; step < 8 && mean > 0; ++step) {
    const double spread = RelativeStddev(values);
    if (!(spread > 0)) break;
    values = (values / values.maxCoeff()).pow(std::min(stddev / mean / spread, 10.0));
  }
  return values * (mean / values.mean());
}

}  // namespace

absl::StatusOr<LengthDistribution> LengthDistribution::Sample(const SlopeProcess& process,
                                                              const Moments& moments,
                                                              const Cancelled& cancelled) {
  CURVEGP_ASSIGN_OR_RETURN(ArrayX excess, SampleExcessSpeeds(process, cancelled));
  const double least = process.offset() * process.duration();
  LengthDistribution distribution;
  distribution.lengths_ =
      least + MatchMoments(std::move(excess), std::max(moments.mean - least, 0.0),
                           std::sqrt(moments.variance));
  std::ranges::sort(distribution.lengths_);
  return distribution;
}

double LengthDistribution::At(double level) const {
  const double position = std::clamp(level * kPaths - 0.5, 0.0, kPaths - 1.0);
  const Index below = std::min(static_cast<Index>(position), kPaths - 2);
  return std::lerp(lengths_[below], lengths_[below + 1], position - static_cast<double>(below));
}

// This is the binomial error of independent paths, which overstates that of quasi-random ones.
double LengthDistribution::StandardError(double probability) {
  return std::sqrt((probability * (1 - probability) + 1.0 / kPaths) / kPaths);
}

ArcLengthItem LengthDistribution::Quantile(double level) const {
  const double error = StandardError(level);
  return {level, At(level), (At(level + error) - At(level - error)) / 2};
}

ArcLengthItem LengthDistribution::Exceedance(double threshold) const {
  const double probability = static_cast<double>((lengths_ > threshold).count()) / kPaths;
  return {threshold, probability, StandardError(probability)};
}

}  // namespace curvegp::arc
