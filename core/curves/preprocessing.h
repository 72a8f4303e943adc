// What is done to curves before a model sees them, written as steps such as "snv+d1:15".
//
//   raw          nothing
//   snv          standard normal variate: each curve to mean 0 and standard deviation 1
//   d0, d1, d2   Savitzky-Golay smoothing or derivative, over 11 points or the number after ":"
//   shift        each curve minus its minimum; of impedance only the real part, which removes
//                contact resistance
//   center       each point minus its training mean
//   scale        the same, and divided by its training standard deviation
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/curves/layout.h"
#include "curvegp/core/curves/savitzky_golay.h"

namespace curvegp {

struct PreprocessingStep {
  enum class Kind { kSnv, kFilter, kShift, kCenter, kScale };

  Kind kind = Kind::kSnv;
  int derivative = 0;
  int window = 0;

  bool operator==(const PreprocessingStep&) const = default;
};

// Center or scale can only come last.
using Preprocessing = std::vector<PreprocessingStep>;

absl::StatusOr<Preprocessing> ParsePreprocessing(std::string_view text);
std::string ToString(const Preprocessing& steps);

// Whether it ends in center or scale.
bool Centers(const Preprocessing& steps);

// Steps, with what they learned from the training curves. Immutable.
class Preprocessor {
 public:
  // `inputs` has a column per sample, as `layout` reads it.
  static Preprocessor Fit(const Layout& layout, const Preprocessing& steps, const Matrix& inputs);

  // `center` and `factor` have an entry per curve point if the steps center, and none otherwise.
  Preprocessor(const Layout& layout, Preprocessing steps, Vector center, Vector factor);

  // Covariates pass through unchanged.
  Matrix Apply(Matrix inputs) const;

  const Preprocessing& steps() const { return steps_; }
  const Vector& center() const { return center_; }
  const Vector& factor() const { return factor_; }

 private:
  struct CurvePlan {
    Span rows;
    bool shifts = false;
    // One for each kFilter step.
    std::vector<SavitzkyGolay> filters;
  };

  void ApplyToCurve(const CurvePlan& plan, Eigen::Ref<Vector> curve) const;

  Preprocessing steps_;
  std::vector<CurvePlan> plans_;
  Vector center_;
  Vector factor_;
};

}  // namespace curvegp
