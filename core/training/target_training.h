// What the training of every kind of target shares.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "curvegp/core/dataset/training_set.h"
#include "curvegp/core/models/model_info.h"
#include "curvegp/core/models/targets/target_model.h"
#include "curvegp/core/training/candidate.h"
#include "curvegp/core/training/plan.h"

namespace curvegp {

struct TrainedTarget {
  TargetModel model;
  TargetInfo info;
};

// The held-out samples that a model keeps, so that it stops growing with the data.
inline constexpr Index kMostHeldOut = 3000;

// The same samples twice: as places in a column, and as rows of its table.
struct ColumnPart {
  RowList entries;
  RowList rows;
};

// Those that do not repeat an earlier one exactly, curve and value alike. Such a copy carries no
// information, and would tell the fit that there is no noise.
ColumnPart Distinct(const TrainingSet& table, const TrainingSet::Column& column);

// InvalidArgument if `rows` are all of one group, or too many for the solver.
absl::StatusOr<Task> MakeTask(const TrainingSet& table, const RowList& rows, Vector targets,
                              const Plan& plan);

// The scout alone, with the few preprocessings that had most weight `earlier`.
Plan ShorterPlan(const Plan& plan, const std::vector<CandidateInfo>& earlier,
                 size_t preprocessings);

CandidateInfo Describe(const Candidate& candidate, double held_out_rmse);

void AddCandidates(std::vector<CandidateInfo> candidates, size_t latent, TargetInfo& info);

}  // namespace curvegp
