// From a recipe to a Gaussian process: fitting its hyperparameters, and setting up its solver.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "curvegp/core/gp/solver.h"
#include "curvegp/core/models/families/family.h"
#include "curvegp/core/training/context.h"
#include "curvegp/core/training/task.h"

namespace curvegp {

// One kind of model that training can try.
struct Recipe {
  const Family* family;
  Preprocessing preprocessing;
  // Whether the rows of a group share part of their noise, as a random effect.
  bool group_effect = false;

  bool operator==(const Recipe&) const = default;

  // The noise of the task's rows under this recipe.
  Noise NoiseOf(const Task& task) const;
};

// A recipe with nothing left to fit. It can be conditioned on any rows.
struct FittedRecipe {
  Recipe recipe;
  Preprocessor preprocessor;
  Prior prior;

  // The kernels and the noise with their hyperparameters, for people.
  std::string Describe() const;

  // A low-rank solver on the `inducing` rows, or the exact one if there are none. It refers to this
  // object and to its arguments.
  absl::StatusOr<std::unique_ptr<Solver>> MakeSolver(const Task& task, const RowList& inducing,
                                                     const TrainContext& context) const;

  // `posterior` comes from `solver`.
  Member MakeMember(const Solver& solver, Posterior posterior) const;
};

// Fits the preprocessing to the task's rows, and maximises their marginal likelihood under Gaussian
// noise. `start` is the Prior::point of an earlier fit, or empty for the family's usual start.
absl::StatusOr<FittedRecipe> MaximizeEvidence(const Task& task, const Recipe& recipe,
                                              const Vector& start, const TrainContext& context);

}  // namespace curvegp
