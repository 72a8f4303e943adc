// Which candidates to fit, and how much each counts.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "curvegp/core/models/training/candidate.h"
#include "curvegp/core/models/training/plan.h"

namespace curvegp {

struct Selection {
  // Heaviest first.
  std::vector<Candidate> candidates;
  // They sum to 1. A candidate that was dropped has 0.
  std::vector<double> weights;
  // How they were weighed, for the user.
  std::string method;

  // The average's held-out predictions.
  Marginals HeldOut() const;
};

// Raises task.inflation for the rows whose reference values cannot be believed. Reports the share
// of its work that is done to `progress`, from one thread at a time.
absl::StatusOr<Selection> Select(Task& task, const Plan& plan,
                                 const std::function<void(double)>& progress);

}  // namespace curvegp
