// What is done to curves before a model sees them, written as steps such as "snv+d1:15".
//
//   raw          nothing
//   clip         each point held within five robust standard deviations of its training median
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
  enum class Kind { kClip, kSnv, kFilter, kShift, kCenter, kScale };

  Kind kind = Kind::kSnv;
  int derivative = 0;
  int window = 0;

  bool operator==(const PreprocessingStep&) const = default;
};

// Clip can only come first, and center or scale last.
using Preprocessing = std::vector<PreprocessingStep>;

absl::StatusOr<Preprocessing> ParsePreprocessing(std::string_view text);
std::string ToString(const Preprocessing& steps);

// Whether it starts with clip, and whether it ends in center or scale.
bool Clips(const Preprocessing& steps);
bool Centers(const Preprocessing& steps);

// Whether some of these samples' curves have values so wild that clip is worth a try.
bool HasSpikes(const Layout& layout, const Matrix& inputs);

// Steps, with what they learned from the training curves. Immutable.
class Preprocessor {
 public:
  // `inputs` has a column per sample, as `layout` reads it.
  static Preprocessor Fit(const Layout& layout, const Preprocessing& steps, const Matrix& inputs);

  // `low` and `high` have an entry per curve point if the steps clip, and `center` and `factor` if
  // they center or scale. Otherwise they are empty.
  struct Learned {
    Vector low;
    Vector high;
    Vector center;
    Vector factor;
  };

  Preprocessor(const Layout& layout, Preprocessing steps, Learned learned);

  // Covariates pass through unchanged.
  Matrix Apply(Matrix inputs) const;

  const Preprocessing& steps() const { return steps_; }
  const Learned& learned() const { return learned_; }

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
  Learned learned_;
};

}  // namespace curvegp
