#pragma once

#include "curvegp/core/models/targets/calibration.h"
#include "curvegp/core/training/disagreement.h"
#include "curvegp/core/training/pipeline.h"

namespace curvegp {

// For numbers: the latent function plus Gaussian noise.
class GaussianLikelihood : public Likelihood {
 public:
  RowList Subsample(const Task& task, const RowList& rows, Index limit,
                    bool whole_groups) const override;
  std::vector<Fold> Folds(const Task& task, Index count) const override;
  absl::StatusOr<FittedRecipe> Fit(const Task& task, const Recipe& recipe, const Vector& start,
                                   const TrainContext& context) const override;
  absl::StatusOr<Inferred> Condition(const Task& task, const FittedRecipe& fitted,
                                     const Solver& solver) const override;
  double Loss(const Task& task, const Marginals& predicted) const override;
  bool unbounded() const override { return true; }

  struct Calibrated {
    // The members' weighted average. Its variances include `added_variance`.
    OutOfFold average;
    // What each member's noise must be raised by for `calibration` to hold.
    double added_variance;
    Calibration calibration;
    Disagreement disagreement;
  };
  static Calibrated Calibrate(const Ensemble& ensemble);
};

}  // namespace curvegp
