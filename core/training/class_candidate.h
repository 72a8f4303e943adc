// Turning a candidate that was fitted to labels of 1 and -1, as if they were numbers, into a
// classifier of them.
#pragma once

#include "curvegp/core/gp/probit.h"
#include "curvegp/core/training/candidate.h"

namespace curvegp {

struct ClassCandidate {
  // Its noise is the probit's, and its likelihood the held-out labels'.
  Candidate candidate;
  Cavities cavities;
  // Of each row, without its group.
  Vector margins;
  // Conditioned on the rows that the two above describe.
  Member member;
};

// Runs EP, and searches the hyperparameters again on its sites if that predicts held-out labels
// better. At fixed sites, the Gaussian evidence has the gradient of EP's.
absl::StatusOr<ClassCandidate> Refine(const Task& task, Candidate candidate);

// Runs EP on the rows of `task`, whichever `fitted` was refined on.
absl::StatusOr<ClassCandidate> Recondition(const Task& task, const ClassCandidate& fitted);

// Held-out margins for which the hyperparameters, too, have not seen the row's group.
Vector CrossFitMargins(const Task& task, const ClassCandidate& fitted);

// A block of `inputs` at a time, so that memory does not grow with their number.
Marginals PredictLatent(const Member& member, const Layout& layout, const Matrix& inputs);

}  // namespace curvegp
