// One kernel on all of a curve's basis coefficients.
#include "curvegp/core/models/families/coordinates.h"

namespace curvegp {
namespace {

absl::StatusOr<Prior> FitScores(const Problem& problem) {
  return FitCoordinates(BasisCoordinates(problem, problem.options.basis, 60), JointKernel(problem),
                        problem);
}

// The thesis's COFS baseline (7.3).
absl::StatusOr<Prior> FitCosines(const Problem& problem) {
  Coordinates coordinates = BasisCoordinates(problem, BasisKind::kCosine, 30);
  const Index coefficients = coordinates.projection().Outputs(problem.layout.axes().size()).first;
  for (Index k = 0; k < coefficients; ++k) coordinates.Tie({k, 1}, 1);
  return FitCoordinates(coordinates, JointKernel(problem), problem);
}

}  // namespace

extern const Family kScoresFamily = {
    .name = "scores",
    .summary = "one kernel on all principal component scores, weighted by their spread",
    .kernel = "matern52",
    .fit = FitScores};

extern const Family kCosinesFamily = {.name = "cofs",
                                      .summary = "a length scale for each cosine coefficient",
                                      .kernel = "se",
                                      .fit = FitCosines,
                                      .needs_refits = true};

}  // namespace curvegp
