#include "curvegp/core/training/imputation_variance.h"

#include "curvegp/core/models/inference.h"
#include "curvegp/core/status.h"
#include "curvegp/core/training/gaussian_likelihood.h"

namespace curvegp {
namespace {

// This many complete rows make a better pilot alone than with the partial ones.
constexpr size_t kEnoughComplete = 50;

// One member from the first round is enough to tell how much a gap matters.
absl::StatusOr<Member> FitPilot(const Task& task, RowList rows, const SearchSpace& space,
                                const SearchBudget& budget, const TrainContext& context) {
  if (rows.size() < kEnoughComplete) rows = AllRows(task.size());
  const Task pilot = task.Subset(Subsample(rows, budget.screening_search_rows));
  CURVEGP_ASSIGN_OR_RETURN(
      Ensemble ensemble,
      FitEnsemble(pilot, GaussianLikelihood(), {space.first_round},
                  SearchBudget(pilot.size(), SolverKind::kExact).WithFinalists(1), context));
  return std::move(ensemble.TakeMembers().front());
}

}  // namespace

absl::StatusOr<Vector> ImputationVariance(const Task& task, const CurveFit& curves,
                                          const RowList& rows, const SearchSpace& space,
                                          const SearchBudget& budget, const TrainContext& context) {
  const RowList complete =
      RowsWhere(task.size(), [&](Index i) { return !curves.partial[rows[i]]; });
  if (complete.size() == rows.size()) return Vector(Vector::Zero(task.size()));
  CURVEGP_ASSIGN_OR_RETURN(const Member pilot, FitPilot(task, complete, space, budget, context));

  const auto variance_of = [&](size_t i) -> double {
    if (!curves.partial[rows[i]]) return 0;
    const Matrix imputations = WithCovariates(
        curves.CompletionOf(task.layout, rows[i]).Imputations(budget.imputation_pairs, i),
        Rows(task.inputs, task.layout.covariate_rows()).col(static_cast<Index>(i)));
    return RowVariances(pilot.Predict(task.layout, imputations).mean.transpose())[0];
  };
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<double> variances,
                           context.TryEach(rows.size(), variance_of));
  return Vector(AsVector(variances));
}

}  // namespace curvegp
