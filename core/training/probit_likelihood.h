#pragma once

#include "curvegp/core/models/targets/class_model.h"
#include "curvegp/core/training/pipeline.h"

namespace curvegp {

// For labels of 1 and -1: the sign of the latent function plus Gaussian noise. Inference is by
// expectation propagation (gp/probit.h).
class ProbitLikelihood : public Likelihood {
 public:
  RowList Subsample(const Task& task, const RowList& rows, Index limit,
                    bool whole_groups) const override;
  std::vector<Fold> Folds(const Task& task, Index count) const override;
  absl::StatusOr<FittedRecipe> Fit(const Task& task, const Recipe& recipe, const Vector& start,
                                   const TrainContext& context) const override;
  absl::StatusOr<Inferred> Condition(const Task& task, const FittedRecipe& fitted,
                                     const Solver& solver) const override;
  double Loss(const Task& task, const Marginals& predicted) const override;
  bool unbounded() const override { return false; }

  struct Calibrated {
    // The weighted mean of the members' out-of-fold margins.
    Vector margins;
    PlattScaling platt;
  };
  static Calibrated Calibrate(const Ensemble& ensemble);
};

}  // namespace curvegp
