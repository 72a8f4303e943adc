#include "curvegp/core/analysis/components.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/curves/spread.h"
#include "curvegp/core/dataset/curve_table.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// Estimating the covariance costs samples * points^2 operations. It uses as many samples as this
// budget allows.
constexpr Index kMostWork = 5'000'000'000;

// The mean variance of one curve, which the distribution's scale divides out.
double VarianceOf(const Layout& layout, const CurveDistribution& distribution, size_t curve) {
  return 1 / Rows(distribution.scale, layout.curve_rows(curve)).squaredNorm();
}

// Turns the distribution's scores into the curves' own units.
double ScoreUnit(const Layout& layout, const CurveDistribution& distribution) {
  double sum = 0;
  for (size_t c = 0; c < layout.axes().size(); ++c) sum += VarianceOf(layout, distribution, c);
  return std::sqrt(sum / static_cast<double>(layout.axes().size()));
}

// The share of a curve's variance that the first `count` components leave.
double UnexplainedShare(const CurveDistribution& distribution, Span rows, Index count) {
  const Vector shares = distribution.variances.cwiseProduct(
      distribution.components.middleCols(rows.first, rows.size).rowwise().squaredNorm());
  const double unexplained =
      shares.tail(shares.size() - count).sum() + Rows(distribution.residual, rows).squaredNorm();
  // The residual was measured on held-out curves, so it overstates what the components leave
  // unexplained in the fitted curves.
  return distribution.smooths ? unexplained
                              : std::clamp(1 - shares.head(count).sum(), 0.0, unexplained);
}

Matrix ScoresOf(const Layout& layout, const CurveTable& table, Index count) {
  const CurveDistribution& distribution = table.fit.distribution;
  const Matrix projection = ScoreUnit(layout, distribution) *
                            distribution.components.topRows(count) *
                            distribution.scale.asDiagonal();
  return (projection * table.inputs).colwise() - projection * distribution.center;
}

}  // namespace

absl::StatusOr<Components> FindComponents(std::span<const Sample> samples,
                                          const ComponentsOptions& options,
                                          const Cancelled& cancelled) {
  if (options.count < 0 || options.count > CurveDistribution::kMostComponents) {
    return InvalidArgument("the number of components is {}, but must be from 1 to {}",
                           options.count, CurveDistribution::kMostComponents);
  }
  if (samples.size() < kFewestSamplesForComponents) {
    return InvalidArgument("there are {} samples, but components need at least {}", samples.size(),
                           kFewestSamplesForComponents);
  }
  std::vector<const Sample*> pointers;
  for (const Sample& sample : samples) pointers.push_back(&sample);
  std::vector<std::string> notes;
  CURVEGP_ASSIGN_OR_RETURN(const Layout layout,
                           ChooseLayout(pointers, options.curves, {}, {}, notes));
  if (layout.points() * std::ssize(samples) > options.most_cells) {
    return InvalidArgument(
        "{} samples on {} positions would take too much memory. Round the positions, or use fewer "
        "samples.",
        samples.size(), layout.points());
  }
  const Index most = std::max(kFittedCurves, kMostWork / layout.points() / layout.points());
  CURVEGP_ASSIGN_OR_RETURN(const CurveTable table,
                           ReadCurves(layout, pointers, {}, most, cancelled));
  if (SpreadOfRows(table.inputs).stddev.isZero(0))
    return InvalidArgument("the curves are all the same");

  Components components = ComponentsOf(layout, table.fit.distribution, options.count);
  components.scores = ScoresOf(layout, table, components.eigenvalues.size());
  components.notes = std::move(notes);
  return components;
}

Components ComponentsOf(const Layout& layout, const CurveDistribution& distribution, Index count) {
  count = CountComponents(distribution.variances, count);
  const double unit = ScoreUnit(layout, distribution);
  const Matrix functions = (unit * distribution.scale).cwiseInverse().asDiagonal() *
                           distribution.components.topRows(count).transpose();
  Components components{.eigenvalues = unit * unit * distribution.variances.head(count),
                        .smoothed = distribution.smooths};
  double total = distribution.variances.head(count).sum();
  for (size_t c = 0; c < layout.axes().size(); ++c) {
    const Axis& axis = layout.axes()[c];
    const Span rows = layout.curve_rows(c);
    const double unexplained = UnexplainedShare(distribution, rows, count);
    total += unexplained;
    components.curves.push_back({axis.name(), axis.definition().used,
                                 Rows(distribution.center, rows), Rows(functions, rows),
                                 unexplained * VarianceOf(layout, distribution, c),
                                 axis.definition().logarithmic});
  }
  components.shares = distribution.variances.head(count) / total;
  return components;
}

}  // namespace curvegp
