#include "curvegp/core/models/novelty.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/spread.h"
#include "curvegp/core/dataset/folds.h"
#include "fmt/format.h"

namespace curvegp {
namespace {

constexpr double kExplainedShare = 0.9999;
constexpr Index kMostComponents = 15;
// The most samples that each fold fits components to, and the most that it tests.
constexpr Index kMostSamples = 400;
constexpr Index kMostTested = 1200;
constexpr int kFolds = 5;
// Each limit is this quantile of the held-out samples' statistic, times at least this margin.
constexpr double kQuantile = 0.98;
constexpr double kMargin = 1.5;
// A floor for the limits, so that rounding error does not flag curves that the components span
// exactly.
constexpr double kSmallestLimit = 1e-9;

struct Statistics {
  Vector t2;
  Vector q;
};

Statistics ComputeStatistics(const CurveDistribution& distribution, const PackedMatrix& components,
                             const Matrix& inputs) {
  Matrix scaled(distribution.center.size(), inputs.cols());
  for (Index j = 0; j < inputs.cols(); ++j) {
    scaled.col(j) =
        (inputs.col(j).head(scaled.rows()) - distribution.center).cwiseProduct(distribution.scale);
  }
  const Matrix scores = components * scaled;
  const auto variances = distribution.variances.head(scores.rows());
  Statistics statistics{Vector(inputs.cols()), Vector(inputs.cols())};
  for (Index j = 0; j < inputs.cols(); ++j) {
    statistics.t2[j] = scores.col(j).cwiseQuotient(variances).dot(scores.col(j));
    statistics.q[j] = std::max(scaled.col(j).squaredNorm() - scores.col(j).squaredNorm(), 0.0);
  }
  return statistics;
}

Index ComponentsToUse(const Layout& layout, const CurveDistribution& distribution, Index samples) {
  const Vector& variances = distribution.variances;
  const double total = variances.sum() + distribution.residual.squaredNorm();
  const Index most =
      std::min({kMostComponents, samples / 4, layout.points() / 2, variances.size()});
  Index kept = 0;
  while (kept < most && variances.head(kept).sum() < kExplainedShare * total) ++kept;
  return kept;
}

// T^2 and Q of the `test` samples, from `count` components fitted to the `training` samples.
Statistics HeldOutStatistics(const Matrix& inputs, const Vector& scale, Index count,
                             const RowList& training, const RowList& test) {
  Matrix scaled = inputs(Eigen::seqN(0, scale.size()), training);
  CurveDistribution refitted{.center = scaled.rowwise().mean(), .scale = scale};
  scaled = scale.asDiagonal() * (scaled.colwise() - refitted.center);
  SetComponents(scaled, static_cast<double>(training.size()), count, refitted);
  return ComputeStatistics(refitted, PackedMatrix(refitted.components), inputs(Eigen::all, test));
}

void SetLimits(const Matrix& inputs, const Vector& smoothing_residuals, const Groups& groups,
               const Vector& scale, NoveltyDetector& detector) {
  std::vector<double> t2;
  std::vector<double> q;
  for (const Fold& fold : MakeFolds(groups, kFolds)) {
    const RowList test = Subsample(fold.test, kMostTested);
    Statistics statistics = HeldOutStatistics(inputs, scale, detector.components.rows(),
                                              Subsample(fold.training, kMostSamples), test);
    statistics.q += smoothing_residuals(test);
    t2.insert(t2.end(), statistics.t2.begin(), statistics.t2.end());
    q.insert(q.end(), statistics.q.begin(), statistics.q.end());
  }
  // The margin is wider with few samples, because a new sample then often exceeds them all.
  const double margin = kMargin + 20 / static_cast<double>(inputs.cols());
  detector.t2_limit = std::max(margin * Quantile(AsVector(t2), kQuantile), kSmallestLimit);
  detector.q_limit = std::max(margin * Quantile(AsVector(q), kQuantile), kSmallestLimit);
}

void Flag(Novelty& novelty, const std::string& reason) {
  novelty.reason += (novelty.outlier ? "; " : "") + reason;
  novelty.outlier = true;
}

}  // namespace

NoveltyDetector NoveltyDetector::Fit(const Layout& layout, const CurveDistribution& distribution,
                                     const Matrix& inputs, const Vector& smoothing_residuals,
                                     const Groups& groups) {
  NoveltyDetector detector{PackedMatrix(
      distribution.components.topRows(ComponentsToUse(layout, distribution, inputs.cols())))};
  SetLimits(inputs, smoothing_residuals, groups, distribution.scale, detector);

  const Vector low = Rows(inputs, layout.covariate_rows()).rowwise().minCoeff();
  const Vector high = Rows(inputs, layout.covariate_rows()).rowwise().maxCoeff();
  detector.covariate_low = low - (high - low) / 2;
  detector.covariate_high = high + (high - low) / 2;
  return detector;
}

std::vector<Novelty> NoveltyDetector::Judge(const Layout& layout,
                                            const CurveDistribution& distribution,
                                            const Matrix& inputs, double smoothing_residual) const {
  const Statistics statistics = ComputeStatistics(distribution, components, inputs);
  std::vector<Novelty> novelties(inputs.cols());
  for (Index j = 0; j < inputs.cols(); ++j) {
    Novelty& novelty = novelties[j];
    novelty = {.t2 = statistics.t2[j], .q = statistics.q[j] + smoothing_residual};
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
  return novelties;
}

}  // namespace curvegp
