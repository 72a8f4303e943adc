// Ranking many recipes cheaply, to find the few that are worth cross-fitting.
//
// Each recipe is fitted once, as a regression, whatever the likelihood: labels of 1 and -1 rank
// recipes about as well as a probit does. It is judged on rows that it was fitted to, which
// flatters the flexible families, so nothing from here becomes a weight or a stated error.
#pragma once

#include <string>
#include <vector>

#include "curvegp/core/training/search_budget.h"
#include "curvegp/core/training/search_space.h"

namespace curvegp {

// What is kept of a screened recipe. It is small, so that any number can wait to be compared.
struct Candidate {
  Recipe recipe;
  // The Prior::point that its search reached, and the same for people.
  Vector point;
  std::string kernel;
  // Minus the log marginal likelihood of the targets that it was screened on.
  double negative_log_likelihood;
  // Its RobustError, with each group left out in closed form.
  double leave_out_error;
};

// Fits each recipe to the rows of `search` and judges it on those of `sample`, and returns them in
// the order in which they deserve to be cross-fitted. A recipe that fails, as SNV does on flat
// curves, is left out: only having no candidate at all is an error.
absl::StatusOr<std::vector<Candidate>> Screen(const Task& search, const Task& sample,
                                              const SearchSpace& space, const SearchBudget& budget,
                                              const TrainContext& context);

}  // namespace curvegp
