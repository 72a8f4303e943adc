#include "curvegp/core/models/training/finalists.h"

#include <cmath>
#include <span>

#include "curvegp/core/models/training/suspects.h"
#include "curvegp/core/models/training/weighing.h"
#include "curvegp/core/status.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

// Enough to rank candidates by. The finalists are searched again on more.
constexpr Index kRankingRows = 300;
constexpr Index kFinalRows = 900;
// A doubling of the rank that leaves more of the held-out error than this is the last.
constexpr double kLittleGain = 0.98;

// The rank that the data need: it doubles while that helps, up to the exact solver's largest size,
// so that a model does not get worse where one solver gives way to the other.
absl::Status ExtendAtBestRank(const Task& task, Candidate& candidate) {
  if (!LowRank(task)) return Extend(task, candidate);
  Candidate trial = candidate;
  double least = HUGE_VAL;
  for (Index rank = kUsualRank / 2; rank <= kMostRowsForExact; rank *= 2) {
    trial.prior.inducing = Thin(AllRows(task.targets.size()), rank);
    CURVEGP_RETURN_IF_ERROR(Extend(task, trial));
    const double error = HeldOutError(task, trial.held_out);
    if (error <= least) candidate = trial;
    const bool spanned = 2 * trial.member->posterior.weights().size() < rank;
    if (spanned || error > kLittleGain * least) break;
    least = error;
  }
  return absl::OkStatus();
}

absl::Status ForEach(std::span<Candidate> candidates, const auto& work) {
  std::vector<absl::Status> statuses(candidates.size());
  tbb::parallel_for(size_t{0}, candidates.size(),
                    [&](size_t i) { statuses[i] = work(candidates[i]); });
  for (const absl::Status& status : statuses) CURVEGP_RETURN_IF_ERROR(status);
  return absl::OkStatus();
}

}  // namespace

Task SampleOf(const Task& task) {
  Task sample = task.Only(ThinGroups(task.groups, AllRows(task.targets.size()), kSelectionRows));
  sample.search_rows = kRankingRows;
  return sample;
}

absl::StatusOr<std::vector<Candidate>> Finalists(Task& task, std::vector<Candidate> candidates,
                                                 const std::function<void(double)>& progress) {
  std::erase_if(candidates, [](const Candidate& candidate) { return candidate.weight == 0; });

  // Each pass over all rows is dear, so the best candidate alone names the suspects, once.
  Suspects suspects(task.targets);
  task.inflation = suspects.Initial();
  Candidate& best = candidates.front();
  CURVEGP_RETURN_IF_ERROR(Extend(task, best));
  task.inflation = suspects.Revise(best.held_out, best.prior.noise.row);
  progress(1 / static_cast<double>(candidates.size() + 1));

  task.search_rows = kFinalRows;
  CURVEGP_RETURN_IF_ERROR(ForEach(candidates, [&](Candidate& candidate) {
    CURVEGP_RETURN_IF_ERROR(SearchAgain(task, candidate));
    return ExtendAtBestRank(task, candidate);
  }));
  Weigh(task, candidates);
  progress(1);
  return candidates;
}

}  // namespace curvegp
