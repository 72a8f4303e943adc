// One kernel on all of a curve's basis coefficients.
#include <algorithm>

#include "curvegp/core/models/families/coordinates.h"

namespace curvegp {
namespace {

constexpr Index kScores = 60;
constexpr Index kLeadingScores = 20;
constexpr Index kCosines = 30;

// The first `relevant` coefficients of each curve get a relevance of their own.
absl::StatusOr<Prior> Fit(const SearchProblem& problem, BasisKind basis, Index components,
                          Index relevant, double prior_stddev) {
  Coordinates coordinates = BasisCoordinates(problem, basis, components);
  for (size_t c = 0; c < problem.layout.axes().size(); ++c) {
    const Span block = coordinates.projection().Outputs(c);
    for (Index k = 0; k < std::min(block.size, relevant); ++k) {
      coordinates.AddSharedRelevance({block.first + k, 1}, prior_stddev);
    }
  }
  return FitCoordinates(coordinates, JointKernel(problem), problem);
}

absl::StatusOr<Prior> FitScores(const SearchProblem& problem) {
  return Fit(problem, problem.options.basis, kScores, 0, 0);
}

// Free relevances would overfit, so they are held close to the common trend.
absl::StatusOr<Prior> FitLeading(const SearchProblem& problem) {
  return Fit(problem, problem.options.basis, kScores,
             std::min(kLeadingScores, TrustedComponents(problem)), 0.7);
}

// The thesis's COFS baseline (7.3).
absl::StatusOr<Prior> FitCosines(const SearchProblem& problem) {
  return Fit(problem, BasisKind::kCosine, kCosines, kMaxComponents, 1);
}

}  // namespace

extern const Family kScoresFamily = {
    .name = "scores",
    .summary = "one kernel on all principal component scores, weighted by their spread",
    .kernel = "matern52",
    .fit = FitScores};

extern const Family kLeadingFamily = {
    .name = "leading",
    .summary = "the same, with a relevance for each of the 20 leading scores",
    .kernel = "matern52",
    .fit = FitLeading};

extern const Family kCosinesFamily = {.name = "cofs",
                                      .summary = "a length scale for each cosine coefficient",
                                      .kernel = "se",
                                      .fit = FitCosines};

}  // namespace curvegp
