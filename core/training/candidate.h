// Fitting one combination of family and preprocessing to one target.
#pragma once

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "curvegp/core/dataset/folds.h"
#include "curvegp/core/gp/solver.h"
#include "curvegp/core/models/families/family.h"

namespace curvegp {

// One target's rows.
struct Task {
  const Layout& layout;
  const TrainOptions& options;
  Matrix inputs;
  // Standardised.
  Vector targets;
  // See Noise.
  Vector inflation;
  Groups groups;
  // Whether the rows of a group share part of their noise.
  bool group_effect = false;
  // Hyperparameters are searched for on at most this many rows, and then conditioned on all.
  Index search_rows = 600;
  // See ImputationVariance.
  Vector imputation_variance = {};

  // A new task, of some of these rows.
  Task Only(const RowList& rows) const;
};

// 1 where no rows repeat each other.
double GroupsPerRow(const Task& task);

struct Recipe {
  const Family* family;
  Preprocessing steps;
  // See SearchProblem::start.
  Vector start = {};
};

// Holds no factorisation, so that many can wait to be compared.
struct Candidate {
  Recipe recipe;
  Preprocessor preprocessor;
  Prior prior;
  double negative_log_likelihood;
  // Each row as predicted without its group, noise included.
  Marginals held_out;
  // Its share of the average; 0 once dropped.
  double weight = 0;
  // Whether `held_out` comes from real refits, and how many times larger they made its errors.
  bool refitted = false;
  double optimism = 1;
  // Kept only by Extend, after which conditioning again would be dear.
  std::optional<Member> member = {};

  bool severe() const { return recipe.family->optimism == Optimism::kSevere; }
};

absl::StatusOr<Candidate> FitCandidate(const Task& task, const Recipe& recipe);

// Goes on with the search for its prior, on the rows of another task. Leaves the rest stale.
absl::Status SearchAgain(const Task& task, Candidate& candidate);

// Conditions a candidate that was fitted to some of the task's rows on all of them.
absl::Status Extend(const Task& task, Candidate& candidate);

// The folds in which hyperparameters are searched for again.
inline constexpr Index kRefits = 4;

// Held-out means for which the hyperparameters, too, have not seen the row's group.
Vector CrossFit(const Task& task, const Candidate& candidate);

inline constexpr Index kUsualRank = 750;

// Whether the task's size and options ask for the low-rank solver.
bool LowRank(const Task& task);

// Keeps references to its arguments.
absl::StatusOr<std::unique_ptr<Solver>> MakeSolver(const Task& task,
                                                   const Preprocessor& preprocessor,
                                                   const Prior& prior);

// `posterior` comes from `solver`.
Member MakeMember(const Candidate& candidate, const Solver& solver, Posterior posterior);
absl::StatusOr<Member> MakeMember(const Task& task, const Candidate& candidate);

}  // namespace curvegp
