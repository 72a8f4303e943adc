#include "curvegp/core/models/training/target_training.h"

#include <cmath>
#include <map>

#include "curvegp/core/curves/spread.h"
#include "curvegp/core/models/training/selection.h"
#include "curvegp/core/models/training/suspects.h"
#include "curvegp/core/models/training/vagueness.h"
#include "curvegp/core/models/training/weighing.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr size_t kMostSuspectsNamed = 20;
// The held-out rows also chose the weights and the suspects, so new samples do a little worse.
constexpr double kSelectionAllowance = 1.05;

// The entries of `column` that do not repeat an earlier one exactly, curve and value alike. Such a
// copy carries no information, and would tell the fit that there is no noise.
RowList Distinct(const TrainingTable& table, const TrainingTable::Column& column) {
  const auto input = [&](Index i) { return table.inputs.col(column.rows[i]); };
  std::map<std::pair<double, double>, Index> first_with;
  RowList distinct;
  for (Index i = 0; i < column.values.size(); ++i) {
    const auto [first, fresh] =
        first_with.try_emplace({column.values[i], input(i).squaredNorm()}, i);
    if (fresh || input(i) != input(first->second)) distinct.push_back(i);
  }
  return distinct;
}

double HeldOutRmse(const Marginals& held_out, const TargetScale& scale, const Vector& references) {
  const Vector medians = held_out.mean.unaryExpr([&](double mean) { return scale.ToTarget(mean); });
  return std::sqrt((medians - references).cwiseAbs2().mean());
}

// A model is surest near its training curves, but a new specimen can look familiar and still
// differ. The fewer specimens there were to show that, the more even the intervals are made.
double EvenVariance(const Task& task, const Marginals& held_out) {
  constexpr double kGroupsForHalfTrust = 15;
  return Quantile(held_out.variance, 0.5) * kGroupsForHalfTrust /
         static_cast<double>(task.groups.size());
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

void NoteSuspects(const TargetInfo& info, std::vector<std::string>& notes) {
  std::vector<std::string> ids;
  for (const HeldOutSample& sample : info.held_out) {
    if (sample.suspect) ids.push_back(sample.id);
  }
  if (ids.empty()) return;
  const size_t count = ids.size();
  if (count > kMostSuspectsNamed) {
    ids.resize(kMostSuspectsNamed);
    ids.emplace_back("...");
  }
  notes.push_back(fmt::format(
      "\"{}\" is suspect in {} of {} rows, which disagree with their curves and count less: id {}",
      info.name, count, info.held_out.size(), fmt::join(ids, ", ")));
}

}  // namespace

absl::StatusOr<TrainedTarget> TrainTarget(const TrainingTable& table,
                                          const TrainingTable::Column& column, const Plan& plan,
                                          const std::function<void(double)>& progress,
                                          std::vector<std::string>& notes) {
  const RowList entries = Distinct(table, column);
  RowList rows;
  for (const Index entry : entries) rows.push_back(column.rows[entry]);
  const Vector references = column.values(entries);
  const Vector transformed = column.transformed(entries);
  const Standardization standard = RobustStandardization(transformed);
  const TargetScale scale{plan.options.transform, standard.center, standard.scale};

  Task task{.layout = table.layout,
            .options = plan.options,
            .inputs = table.inputs(Eigen::all, rows),
            .targets = (transformed.array() - scale.center) / scale.scale,
            .inflation = Vector::Ones(transformed.size()),
            .groups = Restrict(table.groups, rows)};
  if (task.groups.size() < 2) return InvalidArgument("it is known in only one group of rows");
  CURVEGP_ASSIGN_OR_RETURN(task.vagueness, Vagueness(task, plan, table.curves, rows));
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<Candidate> candidates, Select(task, plan, progress));
  Marginals held_out = AverageHeldOut(candidates);
  const double even_variance = EvenVariance(task, held_out);
  held_out.variance.array() += even_variance;
  const Calibration calibration = Calibration::Fit(
      kSelectionAllowance * WithoutBlunders(Standardized(task.targets, held_out), task.inflation),
      std::ssize(task.groups));

  NumberModel model{{scale, calibration}, {}};
  TrainedTarget target{.model = {model},
                       .info = {.name = column.name,
                                .transform = std::string(scale.transform.name()),
                                .method = DescribeWeighing(task),
                                .held_out_rmse = HeldOutRmse(held_out, scale, references)}};
  for (const Candidate& candidate : candidates) {
    target.info.candidates.push_back(
        Describe(candidate, HeldOutRmse(candidate.held_out, scale, references)));
    if (candidate.weight == 0) continue;
    CURVEGP_ASSIGN_OR_RETURN(Member member, MakeMember(task, candidate));
    member.noise_variance += even_variance;
    model.members.push_back(std::move(member));
  }

  const double half_width = calibration.HalfWidth(kDefaultLevel);
  for (Index i = 0; i < references.size(); ++i) {
    const Belief belief{held_out.mean[i], held_out.variance[i]};
    const Estimate estimate = model.readout.Summarize(belief, half_width);
    target.info.held_out.push_back(
        {table.ids[rows[i]], references[i], estimate.mean, estimate.stddev, estimate.lower,
         estimate.upper, model.readout.Cdf(belief, references[i]), task.inflation[i] > 1});
  }
  target.model.kind = std::move(model);
  NoteSuspects(target.info, notes);
  return target;
}

}  // namespace curvegp
