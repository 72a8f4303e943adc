#include "curvegp/core/training/selection.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "curvegp/core/dataset/dataset.h"
#include "curvegp/core/status.h"
#include "curvegp/core/training/finalists.h"
#include "curvegp/core/training/suspects.h"
#include "curvegp/core/training/weighing.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

constexpr int kMostRevisions = 4;
// After a mild revision, only this many of the best candidates can still matter.
constexpr size_t kRefitted = 10;
// Groups per row.
constexpr double kFewRepeats = 0.9;
constexpr double kClearlyLess = 0.95;
constexpr Index kFewestRowsForClipping = 100;

class Selector {
 public:
  Selector(Task& task, const Plan& plan, const std::function<void(double)>& progress)
      : task_(task), plan_(plan), progress_(progress) {}

  absl::StatusOr<std::vector<Candidate>> Run() {
    task_.inflation = suspects_.Initial();
    CURVEGP_RETURN_IF_ERROR(TryAll());
    for (int round = 0; round < kMostRevisions; ++round) {
      CURVEGP_ASSIGN_OR_RETURN(const bool revised, ReviseSuspects());
      if (!revised) break;
    }
    CorrectOptimism();
    progress_(1);
    return std::move(candidates_);
  }

  absl::StatusOr<std::vector<Candidate>> Shortlist() {
    CURVEGP_RETURN_IF_ERROR(TryAll());
    return std::move(candidates_);
  }

 private:
  absl::Status TryAll() {
    CURVEGP_RETURN_IF_ERROR(Scout());
    DecideClipping();
    DecideGroupEffect();
    return Try(FollowUps());
  }

  absl::Status Scout() {
    candidates_.clear();
    std::vector<Recipe> recipes;
    for (Preprocessing steps : plan_.preprocessings) {
      if (clipping_) steps.insert(steps.begin(), {PreprocessingStep::Kind::kClip});
      recipes.push_back({plan_.scout, std::move(steps)});
    }
    return Try(recipes);
  }

  // Spikes that training has seen become components of their own and look harmless, while new ones
  // get wild answers. So they are clipped, unless they clearly tell of the target. Doubted rows
  // count here, as a wild value with a wild curve may be right.
  void DecideClipping() {
    if (!plan_.options.preprocessing.empty() || task_.targets.size() < kFewestRowsForClipping ||
        !HasSpikes(task_.layout, task_.inputs)) {
      return;
    }
    TrySwitch(clipping_, 1 / kClearlyLess,
              [&] { return (task_.targets - AverageHeldOut(candidates_).mean).lpNorm<1>(); });
  }

  // An effect per group stops repeated scans from passing for independent evidence, but it can also
  // swallow the signal. The likelihood nearly always prefers it, so held-out groups decide.
  void DecideGroupEffect() {
    if (static_cast<double>(task_.groups.size()) > kFewRepeats * task_.targets.size()) return;
    TrySwitch(task_.group_effect, kClearlyLess,
              [&] { return HeldOutError(task_, AverageHeldOut(candidates_)); });
  }

  // Scouts again with `setting` on, and leaves it on if the error is then below `ratio` times what
  // it was.
  void TrySwitch(bool& setting, double ratio, const std::function<double()>& error) {
    const double before = error();
    std::vector<Candidate> without = std::move(candidates_);
    setting = true;
    if (Scout().ok() && error() < ratio * before) return;
    setting = false;
    candidates_ = std::move(without);
  }

  std::vector<Recipe> FollowUps() const {
    std::vector<Recipe> recipes;
    for (const Plan::FollowUp& next : plan_.follow_ups) {
      if (task_.targets.size() > next.most_rows) continue;
      for (size_t rank = 0; rank < std::min(next.preprocessings, candidates_.size()); ++rank) {
        Preprocessing steps = candidates_[rank].recipe.steps;
        if (next.centered && Centers(steps)) continue;
        if (next.centered) steps.push_back({PreprocessingStep::Kind::kCenter});
        recipes.push_back({next.family, steps});
      }
    }
    return recipes;
  }

  // A recipe may fail, as SNV does on flat curves. Only having no candidate at all is an error.
  absl::Status Try(const std::vector<Recipe>& recipes) {
    // How many stages there will be is not known, so each takes a share of what is left.
    const double step =
        0.4 * (1 - done_) / static_cast<double>(std::max<size_t>(recipes.size(), 1));
    std::vector<absl::StatusOr<Candidate>> fits(recipes.size());
    std::mutex mutex;
    tbb::parallel_for(
        size_t{0}, recipes.size(),
        [&](size_t i) {
          fits[i] = FitCandidate(task_, recipes[i]);
          const std::lock_guard lock(mutex);
          progress_(done_ += step);
        },
        tbb::simple_partitioner());
    for (absl::StatusOr<Candidate>& fit : fits) {
      if (fit.ok()) candidates_.push_back(*std::move(fit));
    }
    if (candidates_.empty()) return fits.front().status();
    Weigh(task_, candidates_);
    VerifyRivals();
    return absl::OkStatus();
  }

  // A severely optimistic candidate must earn its weight with real refits, unless all its rivals
  // are as optimistic. As one loses weight, another may gain some.
  void VerifyRivals() {
    if (std::ranges::all_of(candidates_, &Candidate::severe)) return;
    const auto unverified = [&](const Candidate& candidate) {
      return candidate.severe() && candidate.weight > 0 && !candidate.refitted;
    };
    while (std::ranges::any_of(candidates_, unverified)) {
      Candidate& candidate = *std::ranges::find_if(candidates_, unverified);
      Correct(candidate, CrossFit(task_, candidate));
      Weigh(task_, candidates_);
    }
  }

  void Correct(Candidate& candidate, Vector refitted_means) const {
    const double before = HeldOutError(task_, candidate.held_out);
    candidate.held_out.mean = std::move(refitted_means);
    candidate.refitted = true;
    candidate.optimism = std::max(1.0, HeldOutError(task_, candidate.held_out) / before);
  }

  // A row is doubted only when the best average cannot predict it: under a weaker model, hard rows
  // would pass for wrong ones. Returns whether other rows are in doubt than before.
  absl::StatusOr<bool> ReviseSuspects() {
    const Marginals held_out = AverageHeldOut(candidates_);
    const Vector inflation = suspects_.Revise(held_out, candidates_.front().prior.noise.row);
    const Eigen::ArrayX<bool> doubted = inflation.array() > 1;
    const Eigen::ArrayX<bool> changed = doubted != (task_.inflation.array() > 1);
    if (!changed.any()) return false;
    task_.inflation = inflation;

    // If these rows made most of the error, the ranking so far means little.
    const Eigen::ArrayXd squares = (task_.targets - held_out.mean).array().square();
    if (changed.select(squares, 0).sum() > doubted.select(0, squares).sum()) {
      CURVEGP_RETURN_IF_ERROR(Scout());
      CURVEGP_RETURN_IF_ERROR(Try(FollowUps()));
      return true;
    }
    std::vector<Recipe> recipes;
    for (const Candidate& candidate : candidates_) {
      if (recipes.size() == kRefitted) break;
      // It has lost on real refits, which are dear.
      if (candidate.refitted && candidate.weight == 0) continue;
      recipes.push_back({candidate.recipe.family, candidate.recipe.steps, candidate.prior.point});
    }
    candidates_.clear();
    CURVEGP_RETURN_IF_ERROR(Try(recipes));
    return true;
  }

  // Refits the heaviest member of each flexible family, and moves the held-out predictions of all
  // that family's members by as much as that moves its own.
  void CorrectOptimism() {
    std::map<const Family*, Vector> shifts;
    for (Candidate& candidate : candidates_) {
      const Family* family = candidate.recipe.family;
      if (candidate.weight == 0 || candidate.refitted || family->optimism == Optimism::kNone)
        continue;
      if (!shifts.contains(family)) {
        shifts[family] = CrossFit(task_, candidate) - candidate.held_out.mean;
      }
      Correct(candidate, candidate.held_out.mean + shifts[family]);
    }
  }

  Task& task_;
  const Plan& plan_;
  const std::function<void(double)>& progress_;
  Suspects suspects_{task_.targets};
  bool clipping_ = false;
  double done_ = 0;
  std::vector<Candidate> candidates_;
};

}  // namespace

absl::StatusOr<std::vector<Candidate>> Shortlist(Task task, const Plan& plan,
                                                 const std::function<void(double)>& progress) {
  return Selector(task, plan, progress).Shortlist();
}

absl::StatusOr<std::vector<Candidate>> Select(Task& task, const Plan& plan,
                                              const std::function<void(double)>& progress) {
  if (task.targets.size() <= kSelectionRows) return Selector(task, plan, progress).Run();
  // Choosing takes about as long as conditioning the finalists on this many rows.
  constexpr double kRowsOfEqualTime = 15'000;
  const double choosing = kRowsOfEqualTime / (kRowsOfEqualTime + task.targets.size());
  // The sample is small, so the choice of solver concerns the finalists alone.
  TrainOptions exactly = task.options;
  exactly.solver = SolverKind::kExact;
  Task sample = SampleOf(task, exactly);
  CURVEGP_ASSIGN_OR_RETURN(std::vector<Candidate> candidates,
                           Select(sample, plan, [&](double share) { progress(share * choosing); }));
  task.group_effect = sample.group_effect;
  return Finalists(task, std::move(candidates),
                   [&](double share) { progress(std::lerp(choosing, 1.0, share)); });
}

}  // namespace curvegp
