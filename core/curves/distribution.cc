#include "curvegp/core/curves/distribution.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "curvegp/core/curves/basis.h"
#include "curvegp/core/curves/clusters.h"
#include "curvegp/core/curves/spread.h"

namespace curvegp {
namespace {

constexpr Index kFolds = 3;
// The clusters and the residual are estimated from at most this many curves. When there are more,
// repeats no longer make the held-out residual look too small, so their labels are ignored.
constexpr Index kMostCurvesForResidual = 2000;
// Floors for each point's residual, as shares of its curve's overall residual and of its spread.
constexpr double kShareOfResidual = 0.05;
constexpr double kShareOfSpread = 1e-5;
constexpr double kMostPersistence = 0.9999;

Vector CurveVariances(const Layout& layout, const Vector& stddev) {
  Vector variances(layout.axes().size());
  for (Index c = 0; c < variances.size(); ++c) {
    variances[c] = layout.axes()[c].weights().dot(Rows(stddev, layout.curve_rows(c)).cwiseAbs2());
  }
  return variances;
}

// Each column's residual from `count` components that were fitted without it.
Matrix HeldOutResiduals(const Matrix& scaled, std::span<const Index> labels, Index count) {
  std::map<Index, Index> fold_of;
  for (const Index label : labels) fold_of.try_emplace(label, std::ssize(fold_of) % kFolds);
  Matrix residuals(scaled.rows(), scaled.cols());
  for (Index fold = 0; fold < std::min(kFolds, std::ssize(fold_of)); ++fold) {
    std::vector<Index> training;
    std::vector<Index> test;
    for (Index i = 0; i < scaled.cols(); ++i) {
      (fold_of[labels[i]] == fold ? test : training).push_back(i);
    }
    Matrix known = scaled(Eigen::indexing::all, training);
    const Vector mean = known.rowwise().mean();
    known.colwise() -= mean;
    const Matrix components = PrincipalComponents(known, Vector::Ones(known.rows()), count);
    const Matrix unseen = scaled(Eigen::indexing::all, test).colwise() - mean;
    residuals(Eigen::indexing::all, test) = unseen - components * (components.transpose() * unseen);
  }
  return residuals;
}

void SetResidual(const Layout& layout, const Matrix& residuals, CurveDistribution& distribution) {
  const Index steps = residuals.rows() - 1;
  const double share = 1 / static_cast<double>(residuals.cols());
  Vector variance = Vector::Zero(residuals.rows());
  Vector lagged = Vector::Zero(residuals.rows());
  for (const auto column : residuals.colwise()) {
    variance += share * column.cwiseAbs2();
    lagged.tail(steps) += share * column.tail(steps).cwiseProduct(column.head(steps));
  }
  for (size_t c = 0; c < layout.axes().size(); ++c) {
    const Axis& axis = layout.axes()[c];
    auto own = Rows(variance, layout.curve_rows(c));
    own +=
        axis.weights() * (std::pow(kShareOfResidual, 2) * own.sum() + std::pow(kShareOfSpread, 2));
    for (const Span segment : axis.segments())
      lagged[layout.curve_rows(c).first + segment.first] = 0;
  }
  distribution.residual = variance.cwiseSqrt();
  const Vector& stddev = distribution.residual;
  lagged.tail(steps).array() /= stddev.tail(steps).array() * stddev.head(steps).array();
  distribution.persistence = lagged.cwiseMin(kMostPersistence).cwiseMax(-kMostPersistence);
}

}  // namespace

CurveDistribution FitDistribution(const Layout& layout, const Matrix& curves,
                                  std::span<const Index> labels) {
  CurveDistribution distribution{
      .center = curves.rowwise().mean(),
      .scale = PointScales(layout, CurveVariances(layout, SpreadOfRows(curves).stddev))};
  const Matrix scaled = distribution.scale.asDiagonal() * (curves.colwise() - distribution.center);
  SetComponents(
      scaled, static_cast<double>(curves.cols()),
      std::min({CurveDistribution::kMostComponents, curves.cols() / 2, curves.rows() / 2}),
      distribution);

  const Index step = 1 + (scaled.cols() - 1) / kMostCurvesForResidual;
  const Matrix subsample = scaled(Eigen::indexing::all, Eigen::seq(0, Eigen::indexing::last, step));
  std::vector<Index> subsample_labels;
  for (Index i = 0; i < scaled.cols(); i += step)
    subsample_labels.push_back(step > 1 ? i : labels[i]);
  distribution.clusters = FindClusters(distribution.components * subsample, distribution.variances);
  SetResidual(layout, HeldOutResiduals(subsample, subsample_labels, distribution.variances.size()),
              distribution);
  return distribution;
}

Vector PointScales(const Layout& layout, const Vector& curve_variances) {
  Vector scale(layout.points());
  for (Index c = 0; c < curve_variances.size(); ++c) {
    const double variance = curve_variances[c] > 0 ? curve_variances[c] : 1;
    Rows(scale, layout.curve_rows(c)) = (layout.axes()[c].weights() / variance).cwiseSqrt();
  }
  return scale;
}

void SetComponents(const Matrix& scaled, double count, Index most,
                   CurveDistribution& distribution) {
  distribution.components =
      PrincipalComponents(scaled, Vector::Ones(scaled.rows()), most).transpose();
  distribution.variances = (distribution.components * scaled).rowwise().squaredNorm() / count;
  if (most > 0 && distribution.variances.size() == 0) {
    // Curves that never vary get a token component, so that nothing after this is empty.
    distribution.components = Vector::Ones(scaled.rows()).normalized().transpose();
    distribution.variances.setConstant(1, std::pow(kShareOfSpread, 2));
  }
}

}  // namespace curvegp
