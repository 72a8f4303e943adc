// Kernels on the distance between whole curves, which differ in how finely they learn where to
// look.
#include <algorithm>

#include "curvegp/core/models/families/coordinates.h"

namespace curvegp {
namespace {

constexpr Index kBandsPerCurve = 12;
// A narrow band has little more than noise beyond its first few components.
constexpr Index kComponentsPerBand = 10;
constexpr double kBandPriorStddev = 1;

Coordinates PointCoordinates(const SearchProblem& problem) {
  Coordinates coordinates(problem.inputs);
  for (size_t c = 0; c < problem.layout.axes().size(); ++c) {
    coordinates.NormalizeCurve(coordinates.AddRows(problem.layout.curve_rows(c)),
                               problem.layout.axes()[c].weights().cwiseSqrt());
  }
  coordinates.AddCovariatesAndCurveRelevances(problem.layout.covariate_rows());
  return coordinates;
}

absl::StatusOr<Prior> FitCurve(const SearchProblem& problem) {
  return FitCoordinates(PointCoordinates(problem), JointKernel(problem), problem);
}

// The thesis's ARD baseline (7.3).
absl::StatusOr<Prior> FitPoints(const SearchProblem& problem) {
  Coordinates coordinates = PointCoordinates(problem);
  for (Index k = 0; k < problem.layout.points(); ++k) coordinates.AddSharedRelevance({k, 1}, 1);
  return FitCoordinates(coordinates, JointKernel(problem), problem);
}

absl::StatusOr<Prior> FitBands(const SearchProblem& problem) {
  const std::vector<Axis>& axes = problem.layout.axes();
  Coordinates coordinates(problem.inputs);
  for (size_t c = 0; c < axes.size(); ++c) {
    const Span rows = problem.layout.curve_rows(c);
    const Index bands = std::min(rows.size, kBandsPerCurve);
    const Index start = coordinates.size();
    for (Index b = 0; b < bands; ++b) {
      const Index first = b * rows.size / bands;
      const Index size = (b + 1) * rows.size / bands - first;
      coordinates.AddSharedRelevance(
          coordinates.AddComponents({rows.first + first, size},
                                    axes[c].weights().segment(first, size), kComponentsPerBand),
          kBandPriorStddev);
    }
    coordinates.NormalizeCurve({start, coordinates.size() - start});
  }
  coordinates.AddVarianceExponent(coordinates.size());
  coordinates.AddCovariatesAndCurveRelevances(problem.layout.covariate_rows());
  return FitCoordinates(coordinates, JointKernel(problem), problem);
}

}  // namespace

extern const Family kCurveFamily = {.name = "curve",
                                    .summary = "one kernel on the distance between whole curves",
                                    .kernel = "matern32",
                                    .fit = FitCurve};

extern const Family kBandsFamily = {
    .name = "bands",
    .summary = "the whole curve, with a relevance for each of 12 bands",
    .kernel = "matern32",
    .fit = FitBands};

extern const Family kPointsFamily = {.name = "ard",
                                     .summary = "a length scale for each point of the curve",
                                     .kernel = "se",
                                     .fit = FitPoints};

}  // namespace curvegp
