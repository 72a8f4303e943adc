#pragma once

#include "curvegp/core/models/features/projection.h"

namespace curvegp {

// The arc length of each curve's graph as its one feature (thesis 7.5).
struct LengthMap {
  // Each curve's values are multiplied by its scale, so that their unit does not affect the length.
  Vector value_scales;
  // Maps the column of arc lengths, followed by the covariates, to features.
  Projection projection;

  Index size() const { return projection.size(); }
  Features Apply(const Layout& layout, const Matrix& inputs) const;
};

// The inputs of LengthMap::projection.
Matrix LengthsAndCovariates(const Layout& layout, const Vector& value_scales, const Matrix& inputs);

}  // namespace curvegp
