#include "curvegp/core/arc/panel.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace curvegp::arc {
namespace {

constexpr Index kMiddle = kKronrodNodes / 2;

// The covariance has a kink or a cusp on the diagonal, so a panel with itself is integrated as two
// triangles. From each Kronrod node t, a Gauss rule in x runs back over t' = t (1 - x^2).
struct TriangleRule {
  // The weights of the inner nodes, grouped by outer node.
  ArrayX weights;
  // Interpolates from the Kronrod nodes to the inner nodes, which therefore need no solves with the
  // observations.
  Matrix interpolation;
};

TriangleRule MakeTriangleRule() {
  const ArrayX& outer = Kronrod15().nodes;
  const ArrayX& x = Gauss14().nodes;
  ArrayX nodes(outer.size() * x.size());
  TriangleRule rule{ArrayX(nodes.size()), Matrix::Ones(nodes.size(), outer.size())};
  for (Index i = 0; i < outer.size(); ++i) {
    nodes.segment(i * x.size(), x.size()) = outer[i] * (1 - x.square());
    rule.weights.segment(i * x.size(), x.size()) = 2 * outer[i] * x * Gauss14().weights;
  }
  for (Index a = 0; a < outer.size(); ++a) {
    for (Index b = 0; b < outer.size(); ++b) {
      if (a != b) rule.interpolation.col(a).array() *= (nodes - outer[b]) / (outer[a] - outer[b]);
    }
  }
  return rule;
}

using NodeValues = Eigen::Array<double, kKronrodNodes, 1>;

// Returns the Kronrod sum and its signed error estimate, the Gauss sum minus the Kronrod sum.
std::pair<double, double> KronrodSumAndError(const NodeValues& values, double factor) {
  const double kronrod = factor * (Kronrod15().weights * values).sum();
  return {kronrod, factor * (EmbeddedGauss7().weights * values).sum() - kronrod};
}

Slope Perturbed(Slope slope, const Slope& rounding) {
  slope.mean += rounding.mean;
  slope.variance += rounding.variance;
  return slope;
}

// Where the curve nearly stops, its speed has a corner. Both rules miss one that lies beyond the
// outermost node, but it can be detected: the slope then changes by more than its size from node to
// node.
double CornerError(const Interval& range, std::span<const Marginal> marginals) {
  double error = 0;
  for (const Index i : {Index{0}, kKronrodNodes - 2}) {
    const Slope& a = marginals[i].slope;
    const Slope& b = marginals[i + 1].slope;
    const double change =
        ((a.mean - b.mean).square() + (a.variance.sqrt() - b.variance.sqrt()).square()).sum();
    if (change > std::min(a.MeanSquaredSpeed(), b.MeanSquaredSpeed())) {
      error += std::abs(marginals[i].mean - marginals[i + 1].mean);
    }
  }
  return error * range.width() * Kronrod15().nodes[0];
}

}  // namespace

IntegralEstimate IntegratePanelMean(const SlopeProcess& process, const Integrand& integrand,
                                    const Interval& range, std::span<const Marginal> marginals) {
  IntegralEstimate mean = ApplyKronrod(
      range, ArrayX::NullaryExpr(kKronrodNodes, [&](Index i) { return marginals[i].mean; }));
  mean.error += CornerError(range, marginals);
  const Marginal& middle = marginals[kMiddle];
  const Slope perturbed = Perturbed(middle.slope, process.RoundingError(range));
  mean.rounding = range.width() * std::abs(integrand.At(perturbed).mean - middle.mean);
  return mean;
}

std::vector<Marginal> Marginals(const Integrand& integrand, std::span<const Slope> slopes) {
  std::vector<Marginal> marginals;
  marginals.reserve(slopes.size());
  for (const Slope& slope : slopes) marginals.push_back(integrand.At(slope));
  return marginals;
}

Panel::Panel(const SlopeProcess& process, const Integrand& integrand, const Interval& range,
             SlopeSample sample)
    : process_(&process),
      integrand_(&integrand),
      range_(range),
      sample_(std::move(sample)),
      probe_(sample_.Columns(1, 3, kMiddle - 1)),
      marginals_(Marginals(integrand, process.Slopes(sample_))),
      mean_(IntegratePanelMean(process, integrand, range, marginals_)),
      relative_corner_error_(CornerError(range, marginals_) > 0 ? 4 * Kronrod15().nodes[0] : 0),
      rounding_(process.RoundingError(range)),
      stddev_(AxisArray::Zero(process.axes())) {
  for (const Marginal& marginal : marginals_) stddev_ = stddev_.max(marginal.slope.variance.sqrt());
}

double Panel::RoundingStddev() const {
  const Marginal noise = integrand_->At(
      {marginals_[kMiddle].slope.mean, rounding_.variance, marginals_[kMiddle].slope.offset});
  return range_.width() *
         std::sqrt(std::abs(integrand_->Covariance(noise, noise, rounding_.variance)));
}

Index Panel::StoredDoubles() const {
  Index size = 0;
  for (const TimeProjection& projection : sample_.projections) {
    size += projection.whitened_cross.size();
  }
  return size;
}

bool Panel::Correlates(const Panel& other) const {
  const std::vector<Matrix> covariances = process_->Covariances(probe_, other.probe_);
  // Nearly exact observations leave rounding noise in the correlations, however distant.
  const double correlation = std::clamp(process_->relative_variance_error(), 1e-8, 1e-6);
  for (Index k = 0; k < process_->axes(); ++k) {
    const double negligible = correlation * stddev_[k] * other.stddev_[k] +
                              std::sqrt(rounding_.variance[k] * other.rounding_.variance[k]);
    if (!(covariances[k].cwiseAbs().maxCoeff() <= negligible)) return true;
  }
  return false;
}

PanelPairIntegral Panel::Covariance(const Panel& other) const {
  const std::vector<Matrix> slopes = process_->Covariances(sample_, other.sample_);
  AxisArray between(process_->axes());
  PanelPairIntegral sum;
  for (Index j = 0; j < kKronrodNodes; ++j) {
    NodeValues column;
    for (Index i = 0; i < kKronrodNodes; ++i) {
      for (Index k = 0; k < between.size(); ++k) between[k] = slopes[k](i, j);
      column[i] = integrand_->Covariance(marginals_[i], other.marginals_[j], between);
    }
    const auto [value, error] = KronrodSumAndError(column, range_.width() * other.range_.width());
    sum.value += Kronrod15().weights[j] * value;
    sum.own_error += Kronrod15().weights[j] * error;
    sum.other_error += (EmbeddedGauss7().weights[j] - Kronrod15().weights[j]) * value;
  }
  return sum;
}

PanelPairIntegral Panel::Variance() const {
  static const TriangleRule rule = MakeTriangleRule();
  const Index axes = process_->axes();
  const Index inner = Gauss14().nodes.size();
  const std::vector<Matrix> slopes =
      process_->Covariances(sample_, sample_, TimeKernel::Branch::kLeftIsLater);

  // A column for each inner node.
  Eigen::ArrayXXd means(axes, rule.weights.size());
  Eigen::ArrayXXd variances(axes, rule.weights.size());
  Eigen::ArrayXXd covariances(axes, rule.weights.size());
  for (Index k = 0; k < axes; ++k) {
    const Matrix with_outer = rule.interpolation * slopes[k].transpose();
    means.row(k) = rule.interpolation * sample_.projections[k].mean;
    variances.row(k) = with_outer.cwiseProduct(rule.interpolation).rowwise().sum().cwiseMax(0);
    for (Index n = 0; n < rule.weights.size(); ++n) covariances(k, n) = with_outer(n, n / inner);
  }

  NodeValues rows = NodeValues::Zero();
  for (Index n = 0; n < rule.weights.size(); ++n) {
    const Marginal earlier = integrand_->At({means.col(n), variances.col(n), process_->offset()});
    rows[n / inner] += rule.weights[n] *
                       integrand_->Covariance(marginals_[n / inner], earlier, covariances.col(n));
  }
  const auto [value, error] = KronrodSumAndError(rows, 2 * range_.width() * range_.width());
  return {value, error};
}

}  // namespace curvegp::arc
