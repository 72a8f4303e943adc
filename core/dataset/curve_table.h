// The curves of a data set, complete or not, as columns of numbers.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/curves/common_axis.h"
#include "curvegp/core/curves/completion.h"

namespace curvegp {

// Squares of anything larger would overflow.
inline constexpr double kLargestValue = 1e100;

// Empty `curves` means all that the samples have. Adds to `notes` what it cut.
absl::StatusOr<Layout> ChooseLayout(std::span<const Sample* const> samples,
                                    std::vector<std::string> curves,
                                    const std::vector<std::string>& covariates,
                                    const RangeFilter& ranges, std::vector<std::string>& notes);

// How the curves vary, and which of them had to be completed.
struct CurveFit {
  CurveDistribution distribution = {};
  // By column: the sample if it was completed, and else null.
  std::vector<const Sample*> partial = {};
  // By column: see Completion::SmoothingResidual.
  Vector smoothing_residuals = {};

  // Of a column that was completed.
  Completion CompletionOf(const Layout& layout, Index column) const;
};

struct CurveTable {
  // A column per sample. What a sample did not measure is at its conditional expectation.
  Matrix inputs;
  CurveFit fit;
};

// Enough complete curves for their covariance, when it only serves to judge and complete others.
inline constexpr Index kFittedCurves = 800;

// There are at least two `samples`, and they must outlive the table. Those with the same one of
// `labels`, which may be empty, are repeats. The distribution comes from up to `most` of them.
absl::StatusOr<CurveTable> ReadCurves(const Layout& layout, std::span<const Sample* const> samples,
                                      std::span<const Index> labels, Index most = kFittedCurves);

}  // namespace curvegp
