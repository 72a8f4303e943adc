// One way of looking at curves: after some preprocessing, through their principal components.
#pragma once

#include <span>

#include "curvegp/core/curves/preprocessing.h"
#include "curvegp/core/gp/packed_matrix.h"

namespace curvegp {

// For each point of a layout, whether a partial sample lacks it.
using Gaps = Eigen::ArrayX<bool>;

// A curve's deviation is scale (preprocessed curve - the center of its class). The classes share
// their components. Without classes there is one center.
struct View {
  // The rows of `Statistics` and of `limits`: Hotelling's T^2 and the residual Q, by all the
  // components and by the leading few. A fault that the minor components can mimic shows in those.
  enum Statistic : Index { kT2, kQ, kLeadingT2, kLeadingQ, kStatistics };
  static constexpr Index kLeadingComponents = 5;

  Preprocessor preprocessor;
  Vector scale = {};
  // These two have a column per class.
  Matrix centers = {};
  Matrix limits = {};
  // One per row, and the variance along each.
  PackedMatrix components = {};
  Vector variances = {};

  // `classes` has the class of each column of `inputs`, or is empty.
  Matrix Deviations(const Matrix& inputs, std::span<const Index> classes = {}) const;

  // Replaces the entries of `deviation` that depend on a gap by what the others predict of them, so
  // that only what was measured can count against a sample.
  void Bridge(const Gaps& gaps, Eigen::Ref<Vector> deviation) const;

  // A column for each of `deviations`.
  Matrix Statistics(const Matrix& deviations) const;

  // The part of `deviation` that a statistic measures: inside its components, or outside them.
  Vector Part(Index statistic, const Vector& deviation) const;

  // The points that its filter spans, or 1 without a filter.
  Index Window() const;
};

}  // namespace curvegp
