// A kernel on each curve's arc length (thesis 7.5).
#include "curvegp/core/curves/spread.h"
#include "curvegp/core/models/families/coordinates.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

absl::StatusOr<Prior> FitLength(const SearchProblem& problem) {
  const Layout& layout = problem.layout;
  const Index curves = std::ssize(layout.axes());
  const Vector value_scales = Vector::NullaryExpr(curves, [&](Index c) {
    const Matrix values = Rows(problem.inputs, layout.curve_rows(c));
    return SpreadOfRows(values.reshaped(1, values.size())).InverseStddev()[0];
  });

  const Matrix lengths = LengthsAndCovariates(layout, value_scales, problem.inputs);
  Coordinates coordinates(lengths);
  for (Index c = 0; c < curves; ++c) coordinates.NormalizeCurve(coordinates.AddRows({c, 1}));
  coordinates.AddCovariatesAndCurveRelevances({curves, layout.covariate_rows().size});

  CURVEGP_ASSIGN_OR_RETURN(Prior prior, FitCoordinates(coordinates, JointKernel(problem), problem));
  FeatureMap& map = prior.terms.front().map;
  map = LengthMap{value_scales, std::get<Projection>(map)};
  return prior;
}

}  // namespace

extern const Family kLengthFamily = {.name = "length",
                                     .summary = "a kernel on each curve's arc length alone",
                                     .kernel = "se",
                                     .fit = FitLength};

}  // namespace curvegp
