#include "curvegp/core/training/binary_training.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "curvegp/core/dataset/dataset.h"
#include "curvegp/core/status.h"
#include "curvegp/core/training/class_candidate.h"
#include "curvegp/core/training/selection.h"
#include "curvegp/core/training/target_training.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

// Relative to the heaviest.
constexpr double kLightestWeight = 0.15;
// Keeps the doubt of a handful of groups from swamping them.
constexpr double kGroupsOfDoubt = 8;
// The logistic curve that is closest to the probit.
constexpr PlattScaling kUncalibrated = {.slope = 1.7, .offset = 0};

RowList RowsOn(const Task& task, double side) {
  RowList rows = AllRows(task.targets.size());
  std::erase_if(rows, [&](Index row) { return task.targets[row] != side; });
  return rows;
}

// The rarer side gets up to half of them, as it limits what can be learned.
RowList SearchRows(const Task& task, Index limit) {
  RowList rare = RowsOn(task, 1);
  RowList common = RowsOn(task, -1);
  if (rare.size() > common.size()) std::swap(rare, common);
  rare = Subsample(rare, limit / 2);
  RowList rows;
  std::ranges::merge(rare, Subsample(common, limit - std::ssize(rare)), std::back_inserter(rows));
  return rows;
}

// A side that lies in one group is never seen while it is held out, so its margins say nothing.
bool Checkable(const Task& task) {
  return RestrictGroups(task.groups, RowsOn(task, 1)).size() > 1 &&
         RestrictGroups(task.groups, RowsOn(task, -1)).size() > 1;
}

struct Calibrated {
  PlattScaling platt;
  // Of the labels, in nats, with each group counting as one row.
  double loss = 0;
};

// Logistic regression on the margins, held near no correction. The slope cannot be negative:
// holding a row out tilts the base rate against it, which would otherwise pass for a signal.
// Each label is taken to be wrong with probability `doubt`.
absl::StatusOr<Calibrated> Calibrate(const Task& task, const Vector& margins, double doubt = 0) {
  if (!Checkable(task)) return Calibrated{kUncalibrated};
  const double weight = GroupsPerRow(task);
  const auto loss = [&](const Vector& point, Vector& gradient) -> absl::StatusOr<double> {
    const PlattScaling platt{point[0], point[1]};
    double sum = 0;
    gradient = Vector::Zero(2);
    for (Index i = 0; i < margins.size(); ++i) {
      const double own = platt.Probability(margins[i], task.targets[i]);
      const double other = platt.Probability(margins[i], -task.targets[i]);
      sum -= weight * std::lerp(std::log(own), std::log(other), doubt);
      gradient -= weight * task.targets[i] * (other - doubt) * Eigen::Vector2d(margins[i], 1);
    }
    return sum;
  };
  const Parameter parameters[] = {{.start = kUncalibrated.slope, .lower = 0, .prior_stddev = 1},
                                  {.start = kUncalibrated.offset, .prior_stddev = 0.5}};
  CURVEGP_ASSIGN_OR_RETURN(const Minimum best, Minimize(loss, parameters, {}));
  return Calibrated{{best.point[0], best.point[1]}, best.value};
}

// Only having none is an error.
absl::StatusOr<std::vector<ClassCandidate>> InParallel(
    size_t count, const std::function<absl::StatusOr<ClassCandidate>(size_t)>& fit) {
  std::vector<absl::StatusOr<ClassCandidate>> fits(count);
  tbb::parallel_for(size_t{0}, count, [&](size_t i) { fits[i] = fit(i); });
  std::vector<ClassCandidate> fitted;
  for (absl::StatusOr<ClassCandidate>& one : fits) {
    if (one.ok()) fitted.push_back(*std::move(one));
  }
  if (fitted.empty()) return fits.front().status();
  return fitted;
}

// How far real refits move the margins of the first finalist of each kind.
using Shifts = std::map<std::string, Vector>;

// A family's finalists flatter themselves alike, unless they do so severely.
std::string KindOf(const Candidate& candidate) {
  const auto& [family, steps, start] = candidate.recipe;
  return fmt::format("{} {}", family->name, candidate.severe() ? ToString(steps) : "");
}

Shifts OptimismOf(const Task& search, const std::vector<ClassCandidate>& finalists,
                  bool refit_all) {
  Shifts shifts;
  for (const ClassCandidate& fitted : finalists) {
    const bool flexible = fitted.candidate.recipe.family->optimism != Optimism::kNone;
    const std::string kind = KindOf(fitted.candidate);
    if (!(flexible || refit_all) || shifts.contains(kind)) continue;
    shifts[kind] = CrossFitMargins(search, fitted) - fitted.margins;
  }
  return shifts;
}

void Correct(const Shifts& shifts, const RowList& rows, std::vector<ClassCandidate>& finalists) {
  for (ClassCandidate& fitted : finalists) {
    const auto shift = shifts.find(KindOf(fitted.candidate));
    if (shift != shifts.end()) fitted.margins(rows) += shift->second;
  }
}

// The best `count` of the candidates, as fitted to labels that stand for numbers.
absl::StatusOr<std::vector<Candidate>> Contenders(const Task& search, Plan plan, size_t count,
                                                  const std::function<void(double)>& progress) {
  if (plan.scout->optimism == Optimism::kSevere && plan.preprocessings.size() > count) {
    // It would rank first the preprocessing that it overfits most.
    Plan plain = plan;
    CURVEGP_ASSIGN_OR_RETURN(plain.scout, FindFamily("scores"));
    CURVEGP_ASSIGN_OR_RETURN(const std::vector<Candidate> best,
                             Contenders(search, plain, count, [](double) {}));
    plan.preprocessings.clear();
    for (const Candidate& candidate : best) plan.preprocessings.push_back(candidate.recipe.steps);
  }
  CURVEGP_ASSIGN_OR_RETURN(std::vector<Candidate> ranked, Shortlist(search, plan, progress));
  if (ranked.size() > count) ranked.erase(ranked.begin() + static_cast<Index>(count), ranked.end());
  return ranked;
}

// Sorts them best first, and gives weight to `most` at the most. The weights are tempered, because
// averaging near-equals beats betting on the winner.
absl::Status WeighByLoss(const Task& task, size_t most, std::vector<ClassCandidate>& finalists) {
  for (ClassCandidate& fitted : finalists) {
    CURVEGP_ASSIGN_OR_RETURN(const Calibrated calibrated, Calibrate(task, fitted.margins));
    fitted.candidate.negative_log_likelihood = calibrated.loss;
  }
  const auto loss = [](const ClassCandidate& c) { return c.candidate.negative_log_likelihood; };
  std::ranges::stable_sort(finalists, {}, loss);
  const double best = loss(finalists.front());
  const double temperature = 2 + 0.05 * best;
  double total = 0;
  for (size_t rank = 0; rank < finalists.size(); ++rank) {
    const double weight = std::exp((best - loss(finalists[rank])) / temperature);
    total += finalists[rank].candidate.weight =
        rank < most && weight >= kLightestWeight ? weight : 0;
  }
  for (ClassCandidate& fitted : finalists) fitted.member.weight = fitted.candidate.weight /= total;
  return absl::OkStatus();
}

// Each sweep of each member takes about as long as a regression's whole conditioning.
constexpr Index kRowsForOneMember = 20'000;
size_t MostMembers(Index rows) { return rows <= 1000 ? 3 : rows <= kRowsForOneMember ? 2 : 1; }

absl::StatusOr<std::vector<ClassCandidate>> FitFinalists(
    const Task& task, const Plan& plan, const Effort& effort,
    const std::function<void(double)>& progress) {
  const RowList rows = SearchRows(task, effort.search_rows);
  const Task search = task.Only(rows);
  CURVEGP_ASSIGN_OR_RETURN(
      const std::vector<Candidate> shortlist,
      Contenders(search, plan, effort.finalists, [&](double share) { progress(share * 0.7); }));
  CURVEGP_ASSIGN_OR_RETURN(
      std::vector<ClassCandidate> finalists,
      InParallel(shortlist.size(), [&](size_t i) { return Refine(search, shortlist[i]); }));
  progress(0.7);
  const Shifts shifts = OptimismOf(search, finalists, effort.refit_all);
  Correct(shifts, AllRows(std::ssize(rows)), finalists);
  progress(0.85);
  const size_t most = MostMembers(task.targets.size());
  CURVEGP_RETURN_IF_ERROR(WeighByLoss(search, most, finalists));
  if (std::ssize(rows) == task.targets.size()) return finalists;

  std::erase_if(finalists, [](const ClassCandidate& c) { return c.candidate.weight == 0; });
  // Without inducing rows of its own, what sets a rare side apart would count as noise.
  const Index rank = task.targets.size() <= kRowsForOneMember ? 2 * kUsualRank : kUsualRank;
  for (ClassCandidate& fitted : finalists) fitted.candidate.prior.inducing = SearchRows(task, rank);
  CURVEGP_ASSIGN_OR_RETURN(
      std::vector<ClassCandidate> extended,
      InParallel(finalists.size(), [&](size_t i) { return Recondition(task, finalists[i]); }));
  Correct(shifts, rows, extended);
  CURVEGP_RETURN_IF_ERROR(WeighByLoss(task, most, extended));
  return extended;
}

// Of the probability of each row's own side.
double RootMeanSquareError(const Task& task, const Vector& margins, const PlattScaling& platt) {
  const Vector wrong = margins.binaryExpr(
      task.targets, [&](double margin, double side) { return platt.Probability(margin, -side); });
  return std::sqrt(wrong.cwiseAbs2().mean());
}

}  // namespace

absl::StatusOr<TrainedChoice> TrainChoice(const Task& task, const Plan& plan, const Effort& effort,
                                          const std::function<void(double)>& progress) {
  TrainedChoice classifier{.margins = Vector::Zero(task.targets.size())};
  const bool alike = (task.inputs.colwise() - task.inputs.col(0)).isZero(0);
  if (task.targets.size() < Index{kMinTrainingSamples} || alike) {
    const double first = static_cast<double>(RowsOn(task, 1).size());
    classifier.platt.offset = std::log(first / (static_cast<double>(task.targets.size()) - first));
    return classifier;
  }
  CURVEGP_ASSIGN_OR_RETURN(std::vector<ClassCandidate> finalists,
                           FitFinalists(task, plan, effort, progress));
  for (ClassCandidate& fitted : finalists) {
    if (fitted.candidate.weight == 0) continue;
    classifier.margins += fitted.candidate.weight * fitted.margins;
    classifier.members.push_back(std::move(fitted.member));
  }
  // The same rows chose the members, often by a few close calls. So far as there were any, one
  // mistake is taken as unseen.
  const double unseen =
      std::min(1.0, GroupsPerRow(task) * ProbitLoss(task.targets, classifier.margins));
  const double doubt = unseen / (static_cast<double>(task.groups.size()) + kGroupsOfDoubt);
  CURVEGP_ASSIGN_OR_RETURN(const Calibrated calibrated, Calibrate(task, classifier.margins, doubt));
  classifier.platt = calibrated.platt;
  for (const ClassCandidate& fitted : finalists) {
    classifier.candidates.push_back(
        Describe(fitted.candidate, RootMeanSquareError(task, fitted.margins, classifier.platt)));
  }
  return classifier;
}

}  // namespace curvegp
