#include "curvegp/core/training/pipeline.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "curvegp/core/status.h"
#include "curvegp/core/training/row_weights.h"

namespace curvegp {
namespace {

// Screening is repeated if wrong reference values misled it.
constexpr int kMostScreenings = 3;
constexpr Index kFolds = 3;
// A finalist's weight is exp(-summed loss / temperature), with each group counting as one row. The
// temperature, in nats, is the first constant plus the second for each group. It is far above the
// Bayesian 1, because averaging near-equals beats betting on the winner.
constexpr double kBaseTemperature = 2;
constexpr double kTemperaturePerGroup = 0.1;
// A member costs time in every prediction, so it needs this share of the heaviest one's weight.
constexpr double kLightestWeight = 0.05;
// The rank doubles again only if the last doubling gained this many nats per row, which is about
// the share by which it lowered the error.
constexpr double kSmallestGainFromRank = 0.03;

class Pipeline {
 public:
  Pipeline(Task task, const Likelihood& likelihood, const SearchBudget& budget,
           const TrainContext& context)
      : task_(std::move(task)), likelihood_(likelihood), budget_(budget), context_(context) {}

  absl::StatusOr<Ensemble> Run(const SearchSpace& space) && {
    CURVEGP_ASSIGN_OR_RETURN(std::vector<Candidate> candidates,
                             ScreenAndWeighRows(space, context_.Step(0, 0.4)));
    // If every finalist fails, the next candidates take their place.
    for (auto first = candidates.begin();;) {
      const auto last = first + std::min(budget_.finalists, candidates.end() - first);
      CURVEGP_ASSIGN_OR_RETURN(std::vector<Finalist> finalists,
                               CrossFit({first, last}, context_.Step(0.4, 0.8)));
      const absl::Status status = WeighAndCondition(finalists, context_.Step(0.8, 1));
      if (status.ok()) {
        return Ensemble{std::move(task_), std::move(finalists), {last, candidates.end()}};
      }
      if (last == candidates.end()) return status;
      first = last;
    }
  }

 private:
  RowList Subsample(Index limit, bool whole_groups) const {
    return likelihood_.Subsample(task_, AllRows(task_.size()), limit, whole_groups);
  }

  struct MemberFit {
    Member member;
    Marginals held_out;
    double negative_log_evidence;
  };

  absl::StatusOr<MemberFit> Condition(const FittedRecipe& fitted, std::optional<Index> rank) const {
    const RowList inducing = rank ? Subsample(*rank, /*whole_groups=*/false) : RowList();
    CURVEGP_ASSIGN_OR_RETURN(const auto solver, fitted.MakeSolver(task_, inducing, context_));
    CURVEGP_ASSIGN_OR_RETURN(Likelihood::Inferred fit,
                             likelihood_.Condition(task_, fitted, *solver));
    return MemberFit{fitted.MakeMember(*solver, std::move(fit.posterior)), std::move(fit.held_out),
                     fit.negative_log_evidence};
  }

  absl::StatusOr<std::vector<Candidate>> ScreenAndWeighRows(const SearchSpace& space,
                                                            const TrainContext& step) {
    for (int round = 1;; ++round) {
      CURVEGP_ASSIGN_OR_RETURN(
          std::vector<Candidate> candidates,
          Screen(task_.Subset(Subsample(budget_.screening_search_rows, /*whole_groups=*/true)),
                 task_.Subset(Subsample(budget_.screening_rows, /*whole_groups=*/true)), space,
                 budget_, step));
      if (!likelihood_.unbounded()) return candidates;

      // The first round's family is the judge, because a flexible one bends towards a wrong value.
      const Candidate& judge =
          *std::ranges::find(candidates, space.first_round.front().family,
                             [](const Candidate& c) { return c.recipe.family; });
      const absl::StatusOr<Marginals> held_out =
          HoldOut(judge.recipe, AllRows(task_.size()), judge.point);
      // Without a judge the rows keep their weights, and the other candidates still get their turn.
      if (!held_out.ok()) return candidates;
      RowWeights weights = WeighRows(task_, *held_out);
      task_.outlier_variance = std::move(weights.outlier_variance);
      if (!weights.misled || round == kMostScreenings) return candidates;
    }
  }

  // Every row as predicted from all groups but its own, with hyperparameters from `rows` alone.
  absl::StatusOr<Marginals> HoldOut(const Recipe& recipe, const RowList& rows,
                                    const Vector& start) const {
    const Task search =
        task_.Subset(likelihood_.Subsample(task_, rows, budget_.search_rows, recipe.group_effect));
    // A constant number would be fitted with no variance at all, whereas constant labels merely
    // lead to the base rate.
    if (search.size() == 0 ||
        (likelihood_.unbounded() && search.targets.minCoeff() == search.targets.maxCoeff())) {
      return InvalidArgument("the targets are all the same");
    }
    CURVEGP_ASSIGN_OR_RETURN(const FittedRecipe fitted,
                             likelihood_.Fit(search, recipe, start, context_));
    CURVEGP_ASSIGN_OR_RETURN(MemberFit fit, Condition(fitted, budget_.cross_fit_rank));
    return std::move(fit.held_out);
  }

  // Each search begins at the usual start, since the candidate's own point has seen every fold.
  absl::StatusOr<std::vector<Finalist>> CrossFit(const std::vector<Candidate>& candidates,
                                                 const TrainContext& step) const {
    const std::vector<Fold> folds = likelihood_.Folds(task_, kFolds);
    CURVEGP_ASSIGN_OR_RETURN(
        const auto predictions, step.TryEach(candidates.size() * folds.size(), [&](size_t i) {
          return HoldOut(candidates[i / folds.size()].recipe, folds[i % folds.size()].training, {});
        }));
    std::vector<Finalist> finalists;
    auto predicted = predictions.begin();
    for (const Candidate& candidate : candidates) {
      // Where nothing could be learned without a fold, its prediction is the prior's.
      OutOfFold out_of_fold{{Vector::Zero(task_.size()), Vector::Ones(task_.size())}};
      for (const Fold& fold : folds) {
        if (const absl::StatusOr<Marginals>& part = *predicted++; part.ok()) {
          out_of_fold.mean(fold.test) = part->mean(fold.test);
          out_of_fold.variance(fold.test) = part->variance(fold.test);
        }
      }
      const double loss = likelihood_.Loss(task_, out_of_fold);
      finalists.push_back({candidate, std::move(out_of_fold), loss});
    }
    std::ranges::stable_sort(finalists, {}, &Finalist::loss);
    return finalists;
  }

  // `finalists` are in order of their loss.
  void Weigh(std::vector<Finalist>& finalists) const {
    const double groups = static_cast<double>(task_.groups.size());
    const double temperature = kBaseTemperature + kTemperaturePerGroup * groups;
    double total = 0;
    for (Index rank = 0; Finalist & finalist : finalists) {
      const double weight =
          std::exp(groups * (finalists.front().loss - finalist.loss) / temperature);
      const bool kept = rank++ < budget_.members && weight >= kLightestWeight;
      total += finalist.weight = kept ? weight : 0;
    }
    for (Finalist& finalist : finalists) finalist.weight /= total;
  }

  absl::Status WeighAndCondition(std::vector<Finalist>& finalists, const TrainContext& step) const {
    while (true) {
      Weigh(finalists);
      CURVEGP_ASSIGN_OR_RETURN(const auto outcomes, step.TryEach(finalists.size(), [&](size_t i) {
        const bool wanted = finalists[i].weight > 0 && !finalists[i].member;
        return wanted ? ConditionOnAllRows(finalists[i]) : absl::OkStatus();
      }));
      const auto failure = std::ranges::find_if_not(outcomes, &absl::Status::ok);
      if (failure == outcomes.end()) return absl::OkStatus();
      // Its weight passes to the others, which may bring in one that had none.
      finalists.erase(finalists.begin() + (failure - outcomes.begin()));
      if (finalists.empty()) return *failure;
    }
  }

  absl::Status ConditionOnAllRows(Finalist& finalist) const {
    Candidate& candidate = finalist.candidate;
    const RowList search_rows = Subsample(budget_.search_rows, candidate.recipe.group_effect);
    CURVEGP_ASSIGN_OR_RETURN(
        const FittedRecipe fitted,
        likelihood_.Fit(task_.Subset(search_rows), candidate.recipe, candidate.point, context_));
    candidate.kernel = fitted.Describe();

    CURVEGP_ASSIGN_OR_RETURN(MemberFit fit, Condition(fitted, budget_.member_rank));
    if (budget_.member_rank) RaiseRank(fitted, *budget_.member_rank, fit);
    finalist.member = std::move(fit.member);
    AdoptUnsearched(search_rows, fit.held_out, finalist.out_of_fold);
    return absl::OkStatus();
  }

  // Doubles the rank of `fit` while the last doubling raised the evidence. It stops at the exact
  // solver's largest size, so that a model does not get worse where one solver gives way to the
  // other.
  void RaiseRank(const FittedRecipe& fitted, Index rank, MemberFit& fit) const {
    const Index most = std::min(task_.size(), kMostRowsForExact);
    if (rank >= most) return;
    absl::StatusOr<MemberFit> other = Condition(fitted, rank / 2);
    while (other.ok() && rank < most &&
           other->negative_log_evidence - fit.negative_log_evidence > kSmallestGainFromRank) {
      other = Condition(fitted, rank *= 2);
      if (other.ok()) std::swap(fit, *other);
    }
  }

  // In a large data set most groups took no part in the member's search, nor in the one that gave
  // its start. Its own held-out predictions of them are out of fold too, and they describe the very
  // model that will be used.
  void AdoptUnsearched(const RowList& search_rows, const Marginals& held_out,
                       OutOfFold& out_of_fold) const {
    Eigen::ArrayX<bool> searched = Eigen::ArrayX<bool>::Zero(task_.size());
    searched(Subsample(budget_.screening_search_rows, /*whole_groups=*/true)).setOnes();
    searched(search_rows).setOnes();
    for (const RowList& group : task_.groups) {
      if (searched(group).any()) continue;
      out_of_fold.mean(group) = held_out.mean(group);
      out_of_fold.variance(group) = held_out.variance(group);
    }
  }

  Task task_;
  const Likelihood& likelihood_;
  const SearchBudget& budget_;
  const TrainContext& context_;
};

CandidateInfo InfoOf(const Candidate& candidate) {
  return {.family = std::string(candidate.recipe.family->name),
          .preprocessing = ToString(candidate.recipe.preprocessing),
          .kernel = candidate.kernel,
          .negative_log_likelihood = candidate.negative_log_likelihood};
}

}  // namespace

std::vector<Member> Ensemble::TakeMembers() {
  std::vector<Member> members;
  for (Finalist& finalist : finalists) {
    if (finalist.weight == 0) continue;
    members.emplace_back(*std::move(finalist.member)).weight = finalist.weight;
  }
  return members;
}

std::vector<Recipe> Ensemble::Ranking() const {
  std::vector<Recipe> recipes;
  for (const Finalist& finalist : finalists) recipes.push_back(finalist.candidate.recipe);
  for (const Candidate& candidate : screened_out) recipes.push_back(candidate.recipe);
  return recipes;
}

std::vector<CandidateInfo> Ensemble::Describe(
    const std::function<double(const OutOfFold&)>& rmse) const {
  std::vector<CandidateInfo> infos;
  for (const Finalist& finalist : finalists) {
    CandidateInfo& info = infos.emplace_back(InfoOf(finalist.candidate));
    info.weight = finalist.weight;
    info.held_out_loss = finalist.loss;
    info.held_out_rmse = rmse(finalist.out_of_fold);
  }
  for (const Candidate& candidate : screened_out) infos.push_back(InfoOf(candidate));
  return infos;
}

absl::StatusOr<Ensemble> FitEnsemble(Task task, const Likelihood& likelihood,
                                     const SearchSpace& space, const SearchBudget& budget,
                                     const TrainContext& context) {
  return Pipeline(std::move(task), likelihood, budget, context).Run(space);
}

std::string DescribeMethod(const Task& task, std::string_view loss, std::string_view calibrated) {
  return fmt::format(
      "Finalists are weighed by their {}, and {} calibrated, on {} {} that cross-fitting held out.",
      loss, calibrated, task.groups.size(), task.GroupsPerRow() < 1 ? "groups" : "rows");
}

}  // namespace curvegp
