// Samples and their reference values, as a caller hands them to training.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "curvegp/core/curves/sample.h"

namespace curvegp {

enum class TargetKind { kNumber, kClass, kCurve };

// Something to predict. A sample without a value is left out of this target's training.
struct Target {
  std::string name;
  // One per sample: a number or, if there are `classes`, an index into them.
  std::vector<std::optional<double>> values = {};
  // Distinct labels, for a classifier.
  std::vector<std::string> classes = {};
  // In place of `values`, for a curve: one per sample, which may lack any or all of its points.
  std::vector<Curve> curves = {};

  TargetKind kind() const {
    if (!curves.empty()) return TargetKind::kCurve;
    return classes.empty() ? TargetKind::kNumber : TargetKind::kClass;
  }
  size_t size() const { return curves.empty() ? values.size() : curves.size(); }
  bool Known(size_t sample) const {
    return curves.empty() ? values[sample].has_value() : !curves[sample].values.empty();
  }
};

struct Dataset {
  std::vector<Sample> samples;
  // Either all are classes, or none is.
  std::vector<Target> targets;
  // One label per sample, shared by repeated scans of one specimen or cell; an empty label stands
  // alone. Without labels, training looks for repeats itself.
  std::vector<std::string> groups = {};
};

inline constexpr size_t kMaxTrainingSamples = 1'000'000;
inline constexpr size_t kMinTrainingSamples = 4;
inline constexpr size_t kMaxClasses = 100;
// The limit on the points of all of a sample's curves together.
inline constexpr std::ptrdiff_t kMaxModelPoints = 50'000;
// The limit on one sample's curves and covariates together, in training and in prediction.
inline constexpr size_t kMaxInputs = 4096;

}  // namespace curvegp
