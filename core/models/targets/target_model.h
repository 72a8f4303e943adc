#pragma once

#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "curvegp/core/models/prediction.h"
#include "curvegp/core/models/targets/class_model.h"
#include "curvegp/core/models/targets/curve_model.h"
#include "curvegp/core/models/targets/number_model.h"

namespace curvegp {

// Everything that predicts one target, of any kind.
struct TargetModel {
  std::variant<NumberModel, ClassModel, CurveModel> kind;

  LatentMoments Predict(const Layout& layout, const Matrix& inputs) const;
  // The median of a number or of each point of a curve, or the probability of each class.
  Matrix Medians(const Layout& layout, const Matrix& inputs) const;

  // Null for classes.
  const OutputCalibration* output() const;

  // What Summarize needs to know of `level`. It can take longer than a small prediction.
  double HalfWidth(double level) const;

  // Appends the answer for one column of `latents` to `prediction`.
  void Summarize(const LatentMoments& latents, Index sample, double half_width,
                 Prediction& prediction) const;

  // The numbers of one answer: 1, or one per class or position.
  Index Outputs() const;

  // With the number of the choice or score that each serves, from 0.
  void ForEachMember(absl::FunctionRef<void(const Member&, size_t latent)> visit) const;
};

bool IsFinite(const Prediction& prediction);

}  // namespace curvegp
