#include "curvegp/core/models/features/length_map.h"

#include <cmath>

namespace curvegp {

Features LengthMap::Apply(const Layout& layout, const Matrix& inputs) const {
  return {projection.Project(LengthsAndCovariates(layout, value_scales, inputs))};
}

Matrix LengthsAndCovariates(const Layout& layout, const Vector& value_scales,
                            const Matrix& inputs) {
  const auto length = [&](Index c, Index j) {
    const Vector& t = layout.axes()[c].coordinates();
    const auto x = Rows(inputs, layout.curve_rows(c)).col(j);
    double sum = 0;
    for (const auto [first, size] : layout.axes()[c].segments()) {
      for (Index i = first + 1; i < first + size; ++i) {
        sum += std::hypot(t[i] - t[i - 1], value_scales[c] * (x[i] - x[i - 1]));
      }
    }
    return sum;
  };
  const Span covariates = layout.covariate_rows();
  Matrix stacked(value_scales.size() + covariates.size, inputs.cols());
  stacked.topRows(value_scales.size()) =
      Matrix::NullaryExpr(value_scales.size(), inputs.cols(), length);
  stacked.bottomRows(covariates.size) = Rows(inputs, covariates);
  return stacked;
}

}  // namespace curvegp
