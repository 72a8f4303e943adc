#pragma once

#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "curvegp/core/models/prediction.h"
#include "curvegp/core/models/targets/class_model.h"
#include "curvegp/core/models/targets/curve_model.h"
#include "curvegp/core/models/targets/number_model.h"
#include "curvegp/core/models/verdict/target_limits.h"

namespace curvegp {

// Everything that predicts one target, of any kind.
struct TargetModel {
  std::variant<NumberModel, ClassModel, CurveModel> kind;
  TargetLimits limits = {};

  LatentMoments Predict(const Layout& layout, const Matrix& inputs) const;
  // The median of a number or of each point of a curve, or the probability of each class.
  Matrix Medians(const Layout& layout, const Matrix& inputs) const;

  // Null for classes.
  const OutputCalibration* output() const;

  // The `half_width` that Summarize takes for intervals at `level`. Compute it once per batch: it
  // can take longer than a small prediction.
  double HalfWidth(double level) const;

  // Appends the answer for one column of `latents` to `prediction`.
  void Summarize(const LatentMoments& latents, Index sample, double half_width,
                 Prediction& prediction) const;

  // The number of values in one prediction: 1 for a number, or else one per class or position.
  Index Outputs() const;

  // Visits each member, with the index of the binary classifier or response score that it belongs
  // to. The index is 0 if the target is a number.
  void ForEachMember(absl::FunctionRef<void(const Member&, size_t latent)> visit) const;
};

bool IsFinite(const Prediction& prediction);

}  // namespace curvegp
