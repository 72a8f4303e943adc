// Training one choice between two sets of classes.
#pragma once

#include <functional>
#include <vector>

#include "curvegp/core/models/model_info.h"
#include "curvegp/core/models/targets/class_model.h"
#include "curvegp/core/training/candidate.h"
#include "curvegp/core/training/plan.h"

namespace curvegp {

struct TrainedChoice {
  std::vector<Member> members = {};
  PlattScaling platt = {};
  // Of each row, without its group.
  Vector margins = {};
  std::vector<CandidateInfo> candidates = {};
};

struct Effort {
  // Candidates are compared on up to this many rows, and the best are conditioned on all.
  Index search_rows;
  // How many of them become classifiers.
  size_t finalists;
  // Labels say so little that any family can flatter itself. Without this, only flexible ones are
  // refitted.
  bool refit_all;
};

// The task's targets are 1 and -1, and both occur.
absl::StatusOr<TrainedChoice> TrainChoice(const Task& task, const Plan& plan, const Effort& effort,
                                          const std::function<void(double)>& progress);

}  // namespace curvegp
