// Comparing one target's predictions with its references, fold by fold.
#pragma once

#include <memory>

#include "curvegp/core/analysis/evaluate.h"
#include "curvegp/core/models/targets/target_model.h"

namespace curvegp {

class Scorer {
 public:
  virtual ~Scorer() = default;

  // `model` and `info` come from `training`, and must last until the next fold.
  virtual absl::Status StartFold(const TargetModel& model, const TargetInfo& info,
                                 const Target& training) = 0;

  // `latents` has one column, for a sample whose reference is known.
  virtual absl::Status Add(const Trial& trial, const LatentMoments& latents) = 0;

  // Appends the target's results to `evaluation.targets` or, for classes, `evaluation.classifiers`.
  virtual absl::Status Conclude(Evaluation& evaluation) = 0;
};

// EstimateScorer scores numbers and curves, and LabelScorer scores classes. Both keep a reference
// to `test`.
std::unique_ptr<Scorer> EstimateScorer(const Target& test);
std::unique_ptr<Scorer> LabelScorer(const Target& test);

}  // namespace curvegp
