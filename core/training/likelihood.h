#pragma once

#include "absl/status/statusor.h"
#include "curvegp/core/training/recipe.h"

namespace curvegp {

// How a task's targets arise from its latent function. It is all that the pipeline knows about the
// kind of target, so a new likelihood is one more implementation of this. Methods are called from
// many threads at once. Each implementation also has a Calibrate, whose result is of its own type.
class Likelihood {
 public:
  virtual ~Likelihood() = default;

  // At most `limit` of `rows`, ascending, that stand for them best in a search or as inducing rows.
  // Rows spread over many groups say more, but only `whole_groups` show what a group shares.
  virtual RowList Subsample(const Task& task, const RowList& rows, Index limit,
                            bool whole_groups) const = 0;

  // The task's groups, dealt into at most `count` folds.
  virtual std::vector<Fold> Folds(const Task& task, Index count) const = 0;

  // Fits the recipe's hyperparameters, noise included. `start` is as for MaximizeEvidence.
  virtual absl::StatusOr<FittedRecipe> Fit(const Task& task, const Recipe& recipe,
                                           const Vector& start,
                                           const TrainContext& context) const = 0;

  struct Inferred {
    Posterior posterior;
    // Each row as predicted without its group, with the noise of a new measurement.
    Marginals held_out;
    // In nats per row: minus the log evidence, or a stand-in that compares solvers as well.
    double negative_log_evidence;
  };
  // Conditions on all the task's rows, for which `solver` was made.
  virtual absl::StatusOr<Inferred> Condition(const Task& task, const FittedRecipe& fitted,
                                             const Solver& solver) const = 0;

  // How badly the targets are predicted, in nats per row and up to a constant, once the predictions
  // are calibrated.
  virtual double Loss(const Task& task, const Marginals& predicted) const = 0;

  // Whether a target can lie any distance from its prediction, so that one wrong value could pull
  // the whole fit. Rows are then reweighted before the finalists are fitted.
  virtual bool unbounded() const = 0;
};

}  // namespace curvegp
