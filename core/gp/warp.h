#pragma once

#include <functional>
#include <vector>

#include "curvegp/core/gp/optimizer.h"
#include "curvegp/core/matrix.h"

namespace curvegp {

// The trainable part of a feature map: from fixed inputs, one sample per column, to features.
class Warp {
 public:
  struct Output {
    Matrix features;
    // From a scalar's derivatives with respect to the features to those with respect to the
    // parameters. Valid while the warp and its inputs are.
    std::function<Vector(const Matrix& by_features)> pullback;
  };

  virtual ~Warp() = default;

  virtual std::vector<Parameter> Parameters() const = 0;
  virtual Output Apply(const VectorView& parameters, const Matrix& inputs) const = 0;
};

}  // namespace curvegp
