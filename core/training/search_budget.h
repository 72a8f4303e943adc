// Every choice that depends on the number of rows. docs/training.md lists them for users.
#pragma once

#include <optional>

#include "curvegp/core/models/options.h"

namespace curvegp {

// How much work the pipeline spends on one task. The steps are the same at every size.
struct SearchBudget {
  SearchBudget(Index rows, SolverKind solver);

  // A smaller budget, for a task that is costly to fit or that matters little.
  SearchBudget WithFinalists(Index most) const;

  // Screening fits each recipe to at most the first number of rows, and judges it on the second.
  Index screening_search_rows;
  Index screening_rows;
  // A finalist's hyperparameters are fitted to at most this many. It is conditioned on all.
  Index search_rows;
  // Whether screening may try the additive families, and may try to clip spikes.
  bool additive_families;
  bool clipping;

  // The most recipes that stay in the model, and the most that are cross-fitted to choose them.
  Index members;
  Index finalists;

  // The number of inducing rows while rows and finalists are weighed, and the first that members
  // try. Without one, inference is exact.
  std::optional<Index> cross_fit_rank;
  std::optional<Index> member_rank;

  // The mirrored pairs of imputations that measure what a partial row's gaps do to its target.
  Index imputation_pairs;
  // Each class is also set against the rest if there are at most this many.
  Index one_versus_rest_classes;
};

}  // namespace curvegp
