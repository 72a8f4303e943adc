#include "curvegp/core/models/novelty.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/basis.h"
#include "curvegp/core/curves/spread.h"
#include "curvegp/core/models/training/folds.h"
#include "fmt/format.h"

namespace curvegp {
namespace {

constexpr double kExplainedShare = 0.9999;
constexpr Index kMostComponents = 15;
constexpr Index kMostSamples = 400;
constexpr int kFolds = 5;
// Each limit is this far above the held-out samples' upper quantile.
constexpr double kQuantile = 0.98;
constexpr double kMargin = 1.5;
// Curves that lie exactly in the components leave only rounding.
constexpr double kSmallestLimit = 1e-9;

struct Statistics {
  Vector t2;
  Vector q;
};

Statistics Measure(const NoveltyDetector& detector, const Matrix& inputs) {
  Matrix scaled = inputs.topRows(detector.center.size()).colwise() - detector.center;
  scaled.array().colwise() *= detector.scale.array();
  const Matrix scores = detector.components * scaled;
  Statistics statistics{Vector(inputs.cols()), Vector(inputs.cols())};
  for (Index j = 0; j < inputs.cols(); ++j) {
    statistics.t2[j] = scores.col(j).cwiseQuotient(detector.variances).dot(scores.col(j));
    statistics.q[j] = std::max(scaled.col(j).squaredNorm() - scores.col(j).squaredNorm(), 0.0);
  }
  return statistics;
}

Vector CurveScales(const Layout& layout, const Spread& spread) {
  Vector scale(layout.points());
  for (size_t c = 0; c < layout.axes().size(); ++c) {
    const Vector& weights = layout.axes()[c].weights();
    const double variance = weights.dot(Rows(spread.stddev, layout.curve_rows(c)).cwiseAbs2());
    Rows(scale, layout.curve_rows(c)) = (weights / (variance > 0 ? variance : 1)).cwiseSqrt();
  }
  return scale;
}

// Keeps `most` components, or fewer if they already explain `share` of the variance.
NoveltyDetector Decompose(const Matrix& curves, const Vector& scale, Index most, double share) {
  const Vector center = curves.rowwise().mean();
  const Matrix scaled = scale.asDiagonal() * (curves.colwise() - center);
  const Matrix components = PrincipalComponents(scaled, Vector::Ones(scaled.rows()), most);
  const Vector sums = (components.transpose() * scaled).rowwise().squaredNorm();
  Index kept = 0;
  while (kept < sums.size() && sums.head(kept).sum() < share * scaled.squaredNorm()) ++kept;
  return {center, scale, PackedMatrix(components.leftCols(kept).transpose()),
          sums.head(kept) / static_cast<double>(curves.cols())};
}

void SetLimits(const Matrix& curves, const Groups& groups, NoveltyDetector& detector) {
  Statistics held_out{Vector(curves.cols()), Vector(curves.cols())};
  for (const Fold& fold : MakeFolds(groups, kFolds)) {
    const NoveltyDetector refitted =
        Decompose(curves(Eigen::all, Thin(fold.training, kMostSamples)), detector.scale,
                  detector.variances.size(), 1);
    const Statistics statistics = Measure(refitted, curves(Eigen::all, fold.test));
    held_out.t2(fold.test) = statistics.t2;
    held_out.q(fold.test) = statistics.q;
  }
  // With few samples, the next one often exceeds them all.
  const double margin = kMargin + 20 / static_cast<double>(curves.cols());
  detector.t2_limit = std::max(margin * Quantile(held_out.t2, kQuantile), kSmallestLimit);
  detector.q_limit = std::max(margin * Quantile(held_out.q, kQuantile), kSmallestLimit);
}

void Flag(Novelty& novelty, const std::string& reason) {
  novelty.reason += (novelty.outlier ? "; " : "") + reason;
  novelty.outlier = true;
}

}  // namespace

NoveltyDetector NoveltyDetector::Fit(const Layout& layout, const Matrix& inputs,
                                     const Groups& groups) {
  const Matrix curves = inputs.topRows(layout.points());
  const Index most = std::min({kMostComponents, curves.cols() / 4, curves.rows() / 2});
  NoveltyDetector detector =
      Decompose(curves(Eigen::all, Thin(AllRows(curves.cols()), 2 * kMostSamples)),
                CurveScales(layout, SpreadOfRows(curves)), most, kExplainedShare);
  SetLimits(curves, groups, detector);

  const Vector low = Rows(inputs, layout.covariate_rows()).rowwise().minCoeff();
  const Vector high = Rows(inputs, layout.covariate_rows()).rowwise().maxCoeff();
  detector.covariate_low = low - (high - low) / 2;
  detector.covariate_high = high + (high - low) / 2;
  return detector;
}

std::vector<Novelty> NoveltyDetector::Judge(const Layout& layout, const Matrix& inputs) const {
  const Statistics statistics = Measure(*this, inputs);
  std::vector<Novelty> verdicts(inputs.cols());
  for (Index j = 0; j < inputs.cols(); ++j) {
    Novelty& novelty = verdicts[j];
    novelty = {.t2 = statistics.t2[j], .q = statistics.q[j]};
    if (novelty.t2 > t2_limit) {
      Flag(novelty, fmt::format("beyond the range of the training curves (T2 is {:.3g} times its "
                                "limit)",
                                novelty.t2 / t2_limit));
    }
    if (novelty.q > q_limit) {
      Flag(novelty, fmt::format("shaped unlike the training curves (Q is {:.3g} times its limit)",
                                novelty.q / q_limit));
    }
    for (Index i = 0; i < covariate_low.size(); ++i) {
      const double value = inputs(layout.points() + i, j);
      if (covariate_low[i] <= value && value <= covariate_high[i]) continue;
      Flag(novelty, fmt::format("covariate \"{}\" is far outside its training range",
                                layout.covariates()[i]));
    }
  }
  return verdicts;
}

}  // namespace curvegp
