#include "curvegp/core/training/target_training.h"

#include <algorithm>
#include <map>

#include "curvegp/core/dataset/dataset.h"
#include "curvegp/core/status.h"

namespace curvegp {

ColumnPart Distinct(const TrainingSet& table, const TrainingSet::Column& column) {
  const auto input = [&](Index i) { return table.inputs.col(column.rows[i]); };
  std::map<std::pair<double, double>, Index> first_with;
  ColumnPart distinct;
  for (Index i = 0; i < column.values.size(); ++i) {
    const auto [first, fresh] =
        first_with.try_emplace({column.values[i], input(i).squaredNorm()}, i);
    if (!fresh && input(i) == input(first->second)) continue;
    distinct.entries.push_back(i);
    distinct.rows.push_back(column.rows[i]);
  }
  return distinct;
}

absl::StatusOr<Task> MakeTask(const TrainingSet& table, const RowList& rows, Vector targets,
                              const Plan& plan) {
  Task task{.layout = table.layout,
            .options = plan.options,
            .inputs = table.inputs(Eigen::all, rows),
            .targets = std::move(targets),
            .inflation = Vector::Ones(std::ssize(rows)),
            .groups = RestrictGroups(table.groups, rows)};
  if (task.groups.size() < 2) return InvalidArgument("it is known in only one group of rows");
  if (!LowRank(task) && task.targets.size() > kMaxExactSamples) {
    return InvalidArgument(
        "the exact solver takes up to {} samples, not {}. Leave the solver on auto.",
        kMaxExactSamples, task.targets.size());
  }
  return task;
}

Plan ShorterPlan(const Plan& plan, const std::vector<CandidateInfo>& earlier,
                 size_t preprocessings) {
  const auto weight = [&](const Preprocessing& steps) {
    double sum = 0;
    for (const CandidateInfo& tried : earlier) {
      if (tried.preprocessing == ToString(steps)) sum += tried.weight;
    }
    return sum;
  };
  Plan shorter = plan;
  shorter.follow_ups.clear();
  std::ranges::stable_sort(shorter.preprocessings, std::greater(), weight);
  shorter.preprocessings.resize(std::min(preprocessings, plan.preprocessings.size()));
  return shorter;
}

CandidateInfo Describe(const Candidate& candidate, double held_out_rmse) {
  std::vector<std::string> kernels;
  for (const Prior::Term& term : candidate.prior.terms) {
    kernels.push_back(term.kernel.Describe());
    if (const auto* index = std::get_if<IndexMap>(&term.map)) {
      kernels.push_back("link " + index->link.kernel.Describe());
    } else if (const auto* integral = std::get_if<IntegralMap>(&term.map)) {
      kernels.push_back("values " + integral->definition().value_kernel.Describe());
    }
  }
  const NoiseVariances& noise = candidate.prior.noise;
  kernels.push_back(fmt::format("noise {:.3g}", noise.row));
  if (noise.group > 0) kernels.push_back(fmt::format("group effect {:.3g}", noise.group));
  return {.family = std::string(candidate.recipe.family->name),
          .preprocessing = ToString(candidate.recipe.steps),
          .kernel = fmt::format("{}", fmt::join(kernels, "; ")),
          .weight = candidate.weight,
          .negative_log_likelihood = candidate.negative_log_likelihood,
          .held_out_rmse = held_out_rmse};
}

void AddCandidates(std::vector<CandidateInfo> candidates, size_t latent, TargetInfo& info) {
  for (CandidateInfo& candidate : candidates) {
    candidate.latent = latent;
    info.candidates.push_back(std::move(candidate));
  }
}

}  // namespace curvegp
