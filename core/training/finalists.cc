#include "curvegp/core/training/finalists.h"

#include <span>

#include "curvegp/core/status.h"
#include "curvegp/core/training/suspects.h"
#include "curvegp/core/training/weighing.h"
#include "tbb/parallel_for.h"

namespace curvegp {
namespace {

// Enough to rank candidates by. The finalists are searched again on more.
constexpr Index kRankingRows = 300;
constexpr Index kFinalRows = 900;
// In nats a row, which is about the share by which errors shrink.
constexpr double kLittleGain = 0.03;

absl::Status ExtendAtRank(const Task& task, Index rank, Candidate& candidate) {
  candidate.prior.inducing = Subsample(AllRows(task.targets.size()), rank);
  return Extend(task, candidate);
}

// From the usual rank to the one that the data need. It doubles while the last doubling made the
// targets likelier, up to the exact solver's largest size, so that a model does not get worse where
// one solver gives way to the other.
absl::Status RaiseRank(const Task& task, Candidate& candidate) {
  const bool spanned = 2 * candidate.member->posterior.weights().size() < kUsualRank;
  if (spanned) return absl::OkStatus();
  Candidate halved = candidate;
  CURVEGP_RETURN_IF_ERROR(ExtendAtRank(task, kUsualRank / 2, halved));
  double before = halved.negative_log_likelihood;
  for (Index rank = 2 * kUsualRank; rank <= kMostRowsForExact; rank *= 2) {
    const double gain = before - candidate.negative_log_likelihood;
    if (gain < kLittleGain * static_cast<double>(task.targets.size())) break;
    before = candidate.negative_log_likelihood;
    CURVEGP_RETURN_IF_ERROR(ExtendAtRank(task, rank, candidate));
  }
  return absl::OkStatus();
}

bool Dropped(const Candidate& candidate) { return candidate.weight == 0; }

absl::Status ForEach(std::span<Candidate> candidates, const auto& work) {
  std::vector<absl::Status> statuses(candidates.size());
  tbb::parallel_for(size_t{0}, candidates.size(),
                    [&](size_t i) { statuses[i] = work(candidates[i]); });
  for (const absl::Status& status : statuses) CURVEGP_RETURN_IF_ERROR(status);
  return absl::OkStatus();
}

}  // namespace

Task SampleOf(const Task& task, const TrainOptions& options) {
  Task some = task.Only(SubsampleGroups(task.groups, AllRows(task.targets.size()), kSelectionRows));
  return {.layout = task.layout,
          .options = options,
          .inputs = std::move(some.inputs),
          .targets = std::move(some.targets),
          .inflation = std::move(some.inflation),
          .groups = std::move(some.groups),
          .search_rows = kRankingRows,
          .imputation_variance = std::move(some.imputation_variance)};
}

absl::StatusOr<std::vector<Candidate>> Finalists(Task& task, std::vector<Candidate> candidates,
                                                 const std::function<void(double)>& progress) {
  std::erase_if(candidates, Dropped);

  // Each pass over all rows is dear, so the best candidate alone names the suspects, once.
  Suspects suspects(task.targets);
  task.inflation = suspects.Initial();
  Candidate& best = candidates.front();
  CURVEGP_RETURN_IF_ERROR(Extend(task, best));
  task.inflation = suspects.Revise(best.held_out, best.prior.noise.row);
  progress(0.2);

  task.search_rows = kFinalRows;
  CURVEGP_RETURN_IF_ERROR(ForEach(candidates, [&](Candidate& candidate) {
    CURVEGP_RETURN_IF_ERROR(SearchAgain(task, candidate));
    return Extend(task, candidate);
  }));
  Weigh(task, candidates);
  progress(0.7);
  if (LowRank(task)) {
    std::erase_if(candidates, Dropped);
    CURVEGP_RETURN_IF_ERROR(
        ForEach(candidates, [&](Candidate& candidate) { return RaiseRank(task, candidate); }));
    Weigh(task, candidates);
  }
  progress(1);
  return candidates;
}

}  // namespace curvegp
