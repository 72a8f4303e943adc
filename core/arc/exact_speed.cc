#include "curvegp/core/arc/exact_speed.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "curvegp/core/gp/simd.h"

namespace curvegp::arc {
namespace {

using Nodes = Eigen::Array<double, kLaplaceNodes, 1>;

// The series goes to the highest degree that these allow, but never stops below the lowest.
constexpr int kLowestDegree = 3;
constexpr int kHighestDegree = 40;
constexpr size_t kTermBudget = 130;
// The number of terms up to the lowest degree, with the most axes.
constexpr int kMostTerms = (kMaxOutputs + 1) * (kMaxOutputs + 2) * (kMaxOutputs + 3) / 6;
// The truncation error of a covariance, relative to the terms that cannot cancel over time.
constexpr double kTolerance = 1e-6;
// Terms of the first degree can: observations pin the integral of the slope, but not the slope.
constexpr double kFirstDegreeShare = 1e-4;

// sqrt(y) = total - sum_j weights_j exp(-rates_j y), to 2e-8 on average
// when y is a Gaussian quadratic form with a mean of 1.
struct RootRule {
  Nodes rates;
  Nodes weights;
  double total = 0;
};

// The midpoint rule for sqrt(pi y) = integral over v > 0 of (1 - exp(-v^2 y)) / v^2, in x, where
// v = a sinh(x + b x^3). The integrand is even in x and falls off doubly exponentially.
RootRule MakeRootRule() {
  constexpr double kA = 1.057;
  constexpr double kB = 0.017;
  constexpr double kStep = 0.241;
  RootRule rule;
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

const RootRule kRoot = MakeRootRule();

// Under the weight exp(-u Q), each standardised slope stays Gaussian.
struct Tilt {
  // The rule's weights times E exp(-u Q), at each of its rates u.
  Nodes transform;
  // For each axis: the new mean, and the new variance less one.
  Eigen::Array<double, kLaplaceNodes, kMaxOutputs> shift;
  Eigen::Array<double, kLaplaceNodes, kMaxOutputs> excess;

  Tilt(const Slope& slope, double scale) {
    const Nodes u = kRoot.rates / scale;
    Nodes exponent = -slope.offset * u;
    Nodes product = Nodes::Ones();
    for (Index k = 0; k < slope.mean.size(); ++k) {
      const Nodes variance = (1 + 2 * slope.variance[k] * u).inverse();
      const Nodes damped = u * variance;
      exponent -= slope.mean[k] * slope.mean[k] * damped;
      product *= variance;
      shift.col(k) = -2 * slope.mean[k] * std::sqrt(slope.variance[k]) * damped;
      excess.col(k) = -2 * slope.variance[k] * damped;
    }
    simd::Decay(exponent.data(), exponent.size());
    transform = kRoot.weights * product.sqrt() * exponent;
  }
};

// The variance that a series has in each degree, and so beyond each.
class SeriesTail {
 public:
  size_t degree() const { return degree_; }

  void Add(std::span<const double> coefficients) {
    double& variance = variances_[++degree_];
    for (const double coefficient : coefficients) variance += coefficient * coefficient;
    unit_ += degree_ == 1 ? kFirstDegreeShare * variance : variance;
  }

  bool IsNegligible() const {
    return degree_ >= kLowestDegree && Beyond() <= kTolerance * kTolerance * unit_;
  }

  // Of all that lies beyond each degree, in the tolerance's units.
  std::vector<double> Stddevs() const {
    std::vector<double> stddevs(degree_ + 1);
    double beyond = Beyond();
    for (size_t n = degree_; n > 0 && unit_ > 0; beyond += variances_[n--]) {
      stddevs[n] = std::sqrt(beyond / unit_);
    }
    return stddevs;
  }

 private:
  // A guess, from how the last degrees fall. At worst, for a corner, they fall as degree^-2.5. Two
  // are taken together because every other one can vanish.
  double Beyond() const {
    const double latest = variances_[degree_] + variances_[degree_ - 1];
    const double earlier = variances_[degree_ - 1] + variances_[degree_ - 2];
    const double ratio = 3 * latest < earlier ? latest / earlier : 1.0 / 3;
    return latest * ratio * static_cast<double>(degree_);
  }

  std::array<double, kHighestDegree + 1> variances_ = {};
  size_t degree_ = 0;
  double unit_ = 0;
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
  const double joint = JointLaplace({.rates = kRoot.rates.data(),
                                     .weights = kRoot.weights.data(),
                                     .left_offset = left.slope.offset / left_scale,
                                     .right_offset = right.slope.offset / right_scale,
                                     .axes = std::span(axes).first(correlation.size())});
  return both * joint - left.coefficients[0] * right.coefficients[0];
}

}  // namespace

ExactSpeed::ExactSpeed(Index axes) : terms_(1), ends_{1} {
  for (int degree = 1, begin = 0; degree <= kHighestDegree; ++degree) {
    const int end = ends_.back();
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
    ends_.push_back(static_cast<int>(terms_.size()));
    begin = end;
  }
  terms_.resize(ends_.back());
}

Marginal ExactSpeed::At(const Slope& slope) const {
  const double scale = slope.MeanSquaredSpeed();
  Marginal marginal{.slope = slope, .mean = std::sqrt(scale)};
  if (!(slope.variance.maxCoeff() > 1e-100 * scale)) return marginal;
  marginal.precision = (slope.variance > 0).select(slope.variance.rsqrt(), 0);

  const Tilt tilt(slope, scale);
  Eigen::Array<double, kLaplaceNodes, Eigen::Dynamic> hermite(kLaplaceNodes, std::ssize(terms_));
  hermite.col(0) = -marginal.mean * tilt.transform;
  std::array<double, kMostTerms> coefficients;
  coefficients[0] = hermite.col(0).sum();
  marginal.mean = marginal.mean * kRoot.total + coefficients[0];

  SeriesTail tail;
  do {
    const int first = ends_[tail.degree()];
    const size_t count = ends_[tail.degree() + 1] - first;
    ExtendHermite({tilt.shift.data(), tilt.excess.data(), hermite.data()},
                  std::span(terms_).subspan(first, count), first, &coefficients[first]);
    tail.Add({&coefficients[first], count});
  } while (tail.degree() + 1 < ends_.size() && !tail.IsNegligible());
  marginal.coefficients.assign(coefficients.begin(), coefficients.begin() + ends_[tail.degree()]);
  marginal.tails = tail.Stddevs();
  return marginal;
}

double ExactSpeed::Covariance(const Marginal& left, const Marginal& right,
                              const AxisArray& covariance) const {
  const size_t degrees = std::min(left.tails.size(), right.tails.size());
  if (degrees == 0) return 0;
  const AxisArray correlation = (covariance * left.precision * right.precision).min(1).max(-1);
  const double strongest = correlation.abs().maxCoeff();

  // By Cauchy and Schwarz, the terms beyond a degree add up to no more than this bound.
  size_t degree = 2;
  for (double power = strongest * strongest * strongest;
       left.tails[degree] * right.tails[degree] * power > kTolerance; power *= strongest) {
    if (++degree == degrees) return DirectCovariance(left, right, correlation);
  }

  std::array<double, kMostTerms> powers;
  powers[0] = 1;
  double sum = 0;
  for (int i = 1; i < ends_[degree]; ++i) {
    powers[i] = powers[terms_[i].parent] * correlation[terms_[i].axis];
    sum += left.coefficients[i] * right.coefficients[i] * powers[i];
  }
  return sum;
}

}  // namespace curvegp::arc
