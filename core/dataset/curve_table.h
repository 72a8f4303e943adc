// The curves of a data set, complete or not, as columns of numbers.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/curves/common_axis.h"
#include "curvegp/core/curves/completion.h"

namespace curvegp {

// Squares of anything larger would overflow.
inline constexpr double kLargestValue = 1e100;

// Chooses a common axis for each of `curves`, or for all that the samples have if it is empty. Adds
// a sentence to `notes` for each axis that it cuts short.
absl::StatusOr<Layout> ChooseLayout(std::span<const Sample* const> samples,
                                    std::vector<std::string> curves,
                                    const std::vector<std::string>& covariates,
                                    const RangeFilter& ranges, std::vector<std::string>& notes);

// How the curves vary, and which of them had to be completed.
struct CurveFit {
  CurveDistribution distribution = {};
  // For each column, the sample if its curves were imputed, or else null.
  std::vector<const Sample*> partial = {};
  // For each column, what smoothing removed from its readings (Completion::SmoothingResidual).
  Vector smoothing_residuals = {};

  // The distribution of a column's curves given its readings. `partial[column]` must not be null.
  Completion CompletionOf(const Layout& layout, Index column) const;
};

struct CurveTable {
  // A column per sample. What a sample did not measure is at its conditional expectation.
  Matrix inputs;
  CurveFit fit;
};

// This many complete curves suffice for a covariance that only serves to impute missing points.
inline constexpr Index kFittedCurves = 800;

// There must be at least two `samples`, and they must outlive the table. Samples with equal
// `labels` are repeats; `labels` may be empty. The distribution is fitted to up to `most` samples.
absl::StatusOr<CurveTable> ReadCurves(const Layout& layout, std::span<const Sample* const> samples,
                                      std::span<const Index> labels, Index most = kFittedCurves,
                                      const Cancelled& cancelled = {});

}  // namespace curvegp
