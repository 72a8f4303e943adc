// GP-FGAM: the integral of a surface f(X(t), t) along the whole curve (thesis 5.4). Several curves
// have a surface each (5.57).
#include <cmath>

#include "curvegp/core/dataset/folds.h"
#include "curvegp/core/models/families/coordinates.h"
#include "curvegp/core/models/families/surface_warp.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr Index kSurfaceValues = 25;
constexpr Index kSurfacePositions = 60;

absl::StatusOr<TrainableTerm> SurfaceTerm(const SearchProblem& problem, size_t curve) {
  CURVEGP_ASSIGN_OR_RETURN(
      const std::shared_ptr<const SurfaceWarp> warp,
      SurfaceWarp::Create(problem.layout, curve, problem.inputs, problem.kernel));
  Matrix reduced = warp->Reduce(problem.inputs);

  // Integrating averages most of the surface away, so its variance must start far above 1.
  const Matrix features = warp->Apply(Starts(warp->Parameters()), reduced).features;
  const double spread =
      (features.colwise() - features.rowwise().mean()).colwise().squaredNorm().mean();
  KernelPriors priors;
  priors.variance.start = -std::log(std::max(spread, 1e-9));
  priors.variance.upper = 30;
  return TrainableTerm{{std::move(reduced), warp, {.joint = LinearKernel()}, priors},
                       [warp](const Vector& parameters) { return warp->Freeze(parameters); }};
}

absl::StatusOr<Prior> Fit(const SearchProblem& problem) {
  std::vector<TrainableTerm> terms;
  for (size_t curve = 0; curve < problem.layout.axes().size(); ++curve) {
    CURVEGP_ASSIGN_OR_RETURN(terms.emplace_back(), SurfaceTerm(problem, curve));
  }
  Coordinates covariates(problem.inputs);
  covariates.AddCovariatesAndCurveRelevances(problem.layout.covariate_rows());
  if (covariates.CheckVaries().ok()) terms.push_back(covariates.Term(JointKernel(problem)));
  return FitTerms(std::move(terms), problem);
}

// Thesis 5.50-5.51.
Surface Draw(const Axis& axis, const Member& member, const Member::Term& term,
             const IntegralMap& map) {
  const IntegralMap::Definition& range = map.definition();
  const Vector x =
      range.center + range.half_range * Vector::LinSpaced(kSurfaceValues, -1, 1).array();
  const RowList points = EvenlySpaced(axis.size(), kSurfacePositions);
  Matrix mean(points.size(), x.size());
  Matrix stddev(points.size(), x.size());
  Surface surface{.curve = axis.name(), .x = ToStdVector(x)};
  for (Index j = 0; j < std::ssize(points); ++j) {
    const Marginals f = member.PredictTerm(term, map.SurfaceFeatures(x, points[j]));
    mean.row(j) = f.mean;
    stddev.row(j) = f.variance.cwiseSqrt();
    surface.t.push_back(axis.definition().used[points[j]]);
  }
  surface.mean = ToStdVector(mean.reshaped());
  surface.stddev = ToStdVector(stddev.reshaped());
  return surface;
}

void Explain(const Layout& layout, const Member& member, MemberExplanation& out) {
  for (const Member::Term& term : member.terms) {
    if (const auto* map = std::get_if<IntegralMap>(&term.map)) {
      out.surfaces.push_back(Draw(layout.axes()[map->definition().curve], member, term, *map));
    }
  }
}

}  // namespace

extern const Family kSurfaceFamily = {
    .name = "fgam",
    .summary = "GP-FGAM: the integral of a surface f(X(t), t) along the whole curve",
    .kernel = "se",
    .fit = Fit,
    .explain = Explain,
    .depends_on_centering = true};

}  // namespace curvegp
