#include "curvegp/core/arc/exact_speed.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "curvegp/core/gp/simd.h"

namespace curvegp::arc {
namespace {

using Nodes = Eigen::Array<double, kLaplaceNodes, 1>;

// The Hermite series may go up to kHighestDegree, as far as kTermBudget allows. It always reaches
// kLowestDegree, whatever the budget.
constexpr int kLowestDegree = 3;
constexpr int kHighestDegree = 40;
constexpr size_t kTermBudget = 130;
// The series is longest with kMaxOutputs axes, where kLowestDegree alone takes this many terms.
constexpr int kMostTerms = (kMaxOutputs + 1) * (kMaxOutputs + 2) * (kMaxOutputs + 3) / 6;
// The truncation error of a covariance, relative to the terms that cannot cancel over time.
constexpr double kTolerance = 1e-6;
// First-degree terms can cancel over time, because observations pin the integral of the slope but
// not the slope. They therefore get only this weight in the variance that kTolerance is relative
// to.
constexpr double kFirstDegreeWeight = 1e-4;

// sqrt(y) = total - sum_j weights_j exp(-rates_j y), to 2e-8 on average
// when y is a Gaussian quadratic form with a mean of 1.
struct SqrtQuadrature {
  Nodes rates;
  Nodes weights;
  double total = 0;
};

// The midpoint rule for sqrt(pi y) = integral over v > 0 of (1 - exp(-v^2 y)) / v^2, in x, where
// v = a sinh(x + b x^3). The integrand is even in x and falls off doubly exponentially.
SqrtQuadrature MakeSqrtQuadrature() {
  constexpr double kA = 1.057;
  constexpr double kB = 0.017;
  constexpr double kStep = 0.241;
  SqrtQuadrature rule;
  for (int j = 0; j < kLaplaceNodes; ++j) {
    const double x = (j + 0.5) * kStep;
    const double z = x + kB * x * x * x;
    const double v = kA * std::sinh(z);
    rule.rates[j] = v * v;
    rule.weights[j] = kStep * (1 + 3 * kB * x * x) / (std::tanh(z) * v) * std::numbers::inv_sqrtpi;
  }
  // Exact at y = 1, so that a curve with hardly any uncertainty has the length of its mean.
  rule.total = 1 + (rule.weights * (-rule.rates).exp()).sum();
  return rule;
}

const SqrtQuadrature kSqrtQuadrature = MakeSqrtQuadrature();

// Exponential tilting: reweighted by exp(-u Q), the standardised slope along each axis stays
// Gaussian, with another mean and variance. There is a row for each rate u of kSqrtQuadrature.
struct ExponentialTilting {
  // The rule's weights times E exp(-u Q), at each of its rates u.
  Nodes transform;
  // The tilted mean, and the tilted variance minus one, with a column for each axis.
  Eigen::Array<double, kLaplaceNodes, kMaxOutputs> tilted_mean;
  Eigen::Array<double, kLaplaceNodes, kMaxOutputs> excess_variance;

  ExponentialTilting(const Slope& slope, double scale) {
    const Nodes u = kSqrtQuadrature.rates / scale;
    Nodes exponent = -slope.offset * u;
    Nodes product = Nodes::Ones();
    for (Index k = 0; k < slope.mean.size(); ++k) {
      const Nodes variance = (1 + 2 * slope.variance[k] * u).inverse();
      const Nodes damped = u * variance;
      exponent -= slope.mean[k] * slope.mean[k] * damped;
      product *= variance;
      tilted_mean.col(k) = -2 * slope.mean[k] * std::sqrt(slope.variance[k]) * damped;
      excess_variance.col(k) = -2 * slope.variance[k] * damped;
    }
    simd::Decay(exponent.data(), exponent.size());
    transform = kSqrtQuadrature.weights * product.sqrt() * exponent;
  }
};

// Tracks the variance that each degree of a Hermite series contributes, to estimate the error of
// truncating it.
class SeriesTail {
 public:
  size_t degree() const { return degree_; }

  void Add(std::span<const double> coefficients) {
    double& variance = variances_[++degree_];
    for (const double coefficient : coefficients) variance += coefficient * coefficient;
    reference_variance_ += degree_ == 1 ? kFirstDegreeWeight * variance : variance;
  }

  bool IsNegligible() const {
    return degree_ >= kLowestDegree &&
           EstimateRemainder() <= kTolerance * kTolerance * reference_variance_;
  }

  // For each degree, the standard deviation of all the terms above it, relative to the root of the
  // reference variance.
  std::vector<double> Stddevs() const {
    std::vector<double> stddevs(degree_ + 1);
    double beyond = EstimateRemainder();
    for (size_t n = degree_; n > 0 && reference_variance_ > 0; beyond += variances_[n--]) {
      stddevs[n] = std::sqrt(beyond / reference_variance_);
    }
    return stddevs;
  }

 private:
  // Extrapolates the variance of the degrees not yet added from the decay of the last ones. At
  // worst, when the speed has a corner, they decay as degree^-2.5. Degrees are taken in pairs
  // because every other one can vanish.
  double EstimateRemainder() const {
    const double latest = variances_[degree_] + variances_[degree_ - 1];
    const double earlier = variances_[degree_ - 1] + variances_[degree_ - 2];
    const double ratio = 3 * latest < earlier ? latest / earlier : 1.0 / 3;
    return latest * ratio * static_cast<double>(degree_);
  }

  std::array<double, kHighestDegree + 1> variances_ = {};
  size_t degree_ = 0;
  double reference_variance_ = 0;
};

double DirectCovariance(const Marginal& left, const Marginal& right, const AxisArray& correlation) {
  const double left_scale = left.slope.MeanSquaredSpeed();
  const double right_scale = right.slope.MeanSquaredSpeed();
  const double both = std::sqrt(left_scale) * std::sqrt(right_scale);
  std::array<LaplaceAxis, kMaxOutputs> axes;
  for (Index k = 0; k < correlation.size(); ++k) {
    const double m1 = left.slope.mean[k] / std::sqrt(left_scale);
    const double m2 = right.slope.mean[k] / std::sqrt(right_scale);
    const double s1 = left.slope.variance[k] / left_scale;
    const double s2 = right.slope.variance[k] / right_scale;
    const double r = correlation[k] * std::sqrt(s1 * s2);
    axes[k] = {
        .numerator = {m1 * m1, m2 * m2,
                      std::max(0.0, 2 * (m1 * m1 * s2 + m2 * m2 * s1 - 2 * r * m1 * m2))},
        .denominator = {2 * s1, 2 * s2, 4 * s1 * s2 * (1 - correlation[k] * correlation[k])}};
  }
  const double joint = JointLaplace({.rates = kSqrtQuadrature.rates.data(),
                                     .weights = kSqrtQuadrature.weights.data(),
                                     .left_offset = left.slope.offset / left_scale,
                                     .right_offset = right.slope.offset / right_scale,
                                     .axes = std::span(axes).first(correlation.size())});
  return both * joint - left.coefficients[0] * right.coefficients[0];
}

}  // namespace

ExactSpeed::ExactSpeed(Index axes) : terms_(1), degree_ends_{1} {
  for (int degree = 1, begin = 0; degree <= kHighestDegree; ++degree) {
    const int end = degree_ends_.back();
    for (int parent = begin; parent < end; ++parent) {
      // Axes are raised in ascending order, so that each multi-index arises once.
      const HermiteTerm from = terms_[parent];
      for (int axis = from.axis; axis < axes; ++axis) {
        const int power = axis == from.axis ? from.power + 1 : 1;
        terms_.push_back({axis, parent, from.parent, power, 1 / std::sqrt(power),
                          std::sqrt((power - 1.0) / power)});
      }
    }
    if (degree > kLowestDegree && terms_.size() > kTermBudget) break;
    degree_ends_.push_back(static_cast<int>(terms_.size()));
    begin = end;
  }
  terms_.resize(degree_ends_.back());
}

Marginal ExactSpeed::At(const Slope& slope) const {
  const double scale = slope.MeanSquaredSpeed();
  Marginal marginal{.slope = slope, .mean = std::sqrt(scale)};
  if (!(slope.variance.maxCoeff() > 1e-100 * scale)) return marginal;
  marginal.inverse_stddev = (slope.variance > 0).select(slope.variance.rsqrt(), 0);

  const ExponentialTilting tilted(slope, scale);
  Eigen::Array<double, kLaplaceNodes, Eigen::Dynamic> hermite(kLaplaceNodes, std::ssize(terms_));
  hermite.col(0) = -marginal.mean * tilted.transform;
  std::array<double, kMostTerms> coefficients;
  coefficients[0] = hermite.col(0).sum();
  marginal.mean = marginal.mean * kSqrtQuadrature.total + coefficients[0];

  SeriesTail tail;
  do {
    const int first = degree_ends_[tail.degree()];
    const size_t count = degree_ends_[tail.degree() + 1] - first;
    ExtendHermite({tilted.tilted_mean.data(), tilted.excess_variance.data(), hermite.data()},
                  std::span(terms_).subspan(first, count), first, &coefficients[first]);
    tail.Add({&coefficients[first], count});
  } while (tail.degree() + 1 < degree_ends_.size() && !tail.IsNegligible());
  marginal.coefficients.assign(coefficients.begin(),
                               coefficients.begin() + degree_ends_[tail.degree()]);
  marginal.tail_stddevs = tail.Stddevs();
  return marginal;
}

double ExactSpeed::Covariance(const Marginal& left, const Marginal& right,
                              const AxisArray& covariance) const {
  const size_t degrees = std::min(left.tail_stddevs.size(), right.tail_stddevs.size());
  if (degrees == 0) return 0;
  const AxisArray correlation =
      (covariance * left.inverse_stddev * right.inverse_stddev).min(1).max(-1);
  const double strongest = correlation.abs().maxCoeff();

  // By Cauchy and Schwarz, the terms beyond a degree add up to no more than this bound.
  size_t degree = 2;
  for (double power = strongest * strongest * strongest;
       left.tail_stddevs[degree] * right.tail_stddevs[degree] * power > kTolerance;
       power *= strongest) {
    if (++degree == degrees) return DirectCovariance(left, right, correlation);
  }

  std::array<double, kMostTerms> powers;
  powers[0] = 1;
  double sum = 0;
  for (int i = 1; i < degree_ends_[degree]; ++i) {
    powers[i] = powers[terms_[i].parent] * correlation[terms_[i].axis];
    sum += left.coefficients[i] * right.coefficients[i] * powers[i];
  }
  return sum;
}

}  // namespace curvegp::arc
