#pragma once

#include <vector>

#include "curvegp/core/gp/warp.h"

namespace curvegp {

// Automatic relevance determination. Multiplies input k by
//
//   s_k = c base_k exp(sum_j parameter_j effect_jk),
//
// where c keeps the features' mean squared norm at 1, so the parameters trade inputs against each
// other and leave the overall size to the kernel. The inputs' rows must have unit variance.
class Relevance : public Warp {
 public:
  // One parameter's effect on the inputs from `first` on.
  struct Control {
    Parameter parameter;
    Index first;
    Vector effect;
  };

  Relevance(Vector base, std::vector<Control> controls)
      : base_(std::move(base)), controls_(std::move(controls)) {}

  Vector Scales(const VectorView& parameters) const;

  std::vector<Parameter> Parameters() const override;
  Output Apply(const VectorView& parameters, const Matrix& inputs) const override;

 private:
  Vector base_;
  std::vector<Control> controls_;
};

}  // namespace curvegp
