#pragma once

#include "curvegp/core/models/features/projection.h"

namespace curvegp {

// The arc length of each curve's graph as its one feature (thesis 7.5).
struct LengthMap {
  // Per curve: what its values are multiplied by, so that their unit does not matter.
  Vector value_scales;
  // Reads the lengths, and below them the covariates.
  Projection projection;

  Index size() const { return projection.size(); }
  Features Apply(const Layout& layout, const Matrix& inputs) const;
};

// The inputs of LengthMap::projection.
Matrix LengthsAndCovariates(const Layout& layout, const Vector& value_scales, const Matrix& inputs);

}  // namespace curvegp
