// Whether a sample's inputs are like those of training.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "curvegp/core/dataset/training_set.h"
#include "curvegp/core/models/prediction.h"
#include "curvegp/core/models/verdict/sweep_check.h"
#include "curvegp/core/models/verdict/view_fit.h"

namespace curvegp {

// What a partial sample lacks. Its inputs are the conditional mean of its curves, which is ordinary
// unless the measured points force it not to be.
struct Incomplete {
  Gaps gaps;
  // Completion::SmoothingResidual, which is added to Q.
  double smoothing_residual = 0;

  Incomplete(const Layout& layout, const Completion& completion);
};

// Samples to judge, one per column of `inputs`.
struct Judged {
  const Layout& layout;
  const Matrix& inputs;
  // Null for complete samples. A partial one is judged alone.
  const Incomplete* incomplete = nullptr;
};

struct NoveltyDetector {
  // Gives Novelty::t2 and Novelty::q.
  View raw;
  // Empty for a classifier, whose classes have views of their own.
  std::vector<View> shapes = {};
  std::optional<SweepCheck> sweeps = {};
  // A covariate outside these bounds is far from all that were seen.
  Vector covariate_low = {};
  Vector covariate_high = {};

  // `rows` of `set` must come from two groups or more.
  static NoveltyDetector Fit(const TrainingSet& set, const RowList& rows, RowScores& scores);

  std::vector<Novelty> Judge(const Judged& samples) const;
};

// Flags each sample that `views` put outside every class, or clearly outside the one that `classes`
// gives for it.
void JudgeMembership(const Judged& samples, std::span<const View> views,
                     std::span<const Index> classes, std::span<const std::string> labels,
                     std::span<Novelty> novelties);

// The verdicts on the rows of `set` itself, which flag only those that are clearly odd.
std::vector<Novelty> JudgeRows(NoveltyDetector detector, const TrainingSet& set);

// Both add a clause to Novelty::reason, and Flag also makes the sample an outlier.
void Remark(Novelty& novelty, std::string_view clause);
void Flag(Novelty& novelty, std::string_view clause);

}  // namespace curvegp
