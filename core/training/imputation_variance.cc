#include "curvegp/core/training/imputation_variance.h"

#include <algorithm>

#include "curvegp/core/models/inference.h"
#include "curvegp/core/status.h"
#include "curvegp/core/training/selection.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

constexpr Index kMostPilotRows = 300;
// So many complete rows make a better first model alone.
constexpr size_t kEnoughComplete = 50;
// Pairs of imputations: in all, and at least for each row.
constexpr Index kMostPairs = 100'000;
constexpr Index kFewestPairs = 4;

// The scout alone tells how much a gap matters.
absl::StatusOr<NumberModel> Pilot(const Task& task, const Plan& plan, const RowList& complete) {
  RowList rows = Subsample(complete, kMostPilotRows);
  if (rows.size() < kEnoughComplete || RestrictGroups(task.groups, rows).size() < 2) {
    rows = Subsample(AllRows(task.targets.size()), kMostPilotRows);
  }
  if (RestrictGroups(task.groups, rows).size() < 2) rows = AllRows(task.targets.size());
  Task pilot = task.Only(rows);
  CURVEGP_ASSIGN_OR_RETURN(
      const std::vector<Candidate> candidates,
      Select(pilot, {plan.scout, {}, plan.preprocessings, plan.options}, [](double) {}));
  NumberModel model{{{}, Calibration(1, Calibration::kMostDegrees)}, {}};
  for (const Candidate& candidate : candidates) {
    if (candidate.weight == 0) continue;
    CURVEGP_ASSIGN_OR_RETURN(Member member, MakeMember(pilot, candidate));
    model.members.push_back(std::move(member));
  }
  return model;
}

}  // namespace

absl::StatusOr<Vector> ImputationVariance(const Task& task, const Plan& plan,
                                          const CurveFit& curves, const RowList& rows) {
  RowList complete;
  RowList partial;
  for (Index i = 0; i < std::ssize(rows); ++i)
    (curves.partial[rows[i]] ? partial : complete).push_back(i);
  if (partial.empty()) return Vector();
  CURVEGP_ASSIGN_OR_RETURN(const NumberModel pilot, Pilot(task, plan, complete));

  const Index pairs =
      std::clamp(kMostPairs / std::ssize(partial), kFewestPairs, Completion::kPairs);
  Vector variances = Vector::Zero(std::ssize(rows));
  tbb::parallel_for(size_t{0}, partial.size(), [&](size_t k) {
    const Index i = partial[k];
    const Matrix imputations =
        WithCovariates(curves.CompletionOf(task.layout, rows[i]).Imputations(pairs, k),
                       Rows(task.inputs, task.layout.covariate_rows()).col(i));
    variances[i] = RowVariances(pilot.Predict(task.layout, imputations).mean)[0];
  });
  return variances;
}

}  // namespace curvegp
