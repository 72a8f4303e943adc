#pragma once

#include <optional>
#include <vector>

#include "curvegp/core/curves/layout.h"
#include "curvegp/core/gp/features.h"
#include "curvegp/core/gp/packed_matrix.h"

namespace curvegp {

// A linear feature map: the outputs of its blocks, stacked.
struct Projection {
  // A block's outputs are diag(scale) weights (x[inputs] - center).
  struct Block {
    Span inputs;
    Vector center;
    // Absent for the identity.
    std::optional<PackedMatrix> weights;
    Vector scale;
  };

  std::vector<Block> blocks;

  Index size() const;
  Span Outputs(size_t block) const;

  Matrix Project(const Matrix& inputs) const;
  Features Apply(const Layout&, const Matrix& inputs) const { return {Project(inputs)}; }

  // A copy of this projection with each output multiplied by its entry of `factors`.
  Projection Scaled(const Vector& factors) const;
};

}  // namespace curvegp
