// What every step of training needs besides its data: the options, the threads, and the ways to
// report progress, leave a note and find out that the caller has cancelled.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/models/options.h"
#include "curvegp/core/status.h"
#include "tbb/parallel_for.h"
#include "tbb/task_arena.h"

namespace curvegp {

// A cheap handle that any number of threads may share. It is valid only inside Run.
class TrainContext {
 public:
  // Calls `work` on the threads that `options` allow, and returns the notes that it left. Running
  // out of memory becomes ResourceExhausted.
  static absl::StatusOr<std::vector<std::string>> Run(
      const TrainOptions& options, const std::function<absl::Status(const TrainContext&)>& work);

  const TrainOptions& options() const { return shared_->options; }

  // Steps add to these one after another, never from inside TryEach, so their order is fixed.
  std::vector<std::string>& notes() const { return shared_->notes; }

  // The context of a step that takes the work from the share `from` to the share `to`.
  TrainContext Step(double from, double to) const;

  // Reports that this share of the step is done. Progress never goes back, so a step may repeat.
  void Report(double share) const;

  // Calls `attempt` for 0 to `count` - 1 in parallel, and returns every outcome in that order. The
  // call as a whole fails only if it was cancelled.
  template <typename Attempt, typename Outcome = std::invoke_result_t<Attempt, size_t>>
  absl::StatusOr<std::vector<Outcome>> TryEach(size_t count, const Attempt& attempt) const {
    std::vector<Outcome> outcomes(count);
    std::atomic<size_t> done = 0;
    const auto run = [&](size_t i) {
      if (!CheckCancelled(options().cancelled).ok()) return;
      // While it waits for loops of its own, a thread must not start another attempt, or memory
      // would grow with the attempts rather than with the threads.
      tbb::this_task_arena::isolate([&] { outcomes[i] = attempt(i); });
      Report(static_cast<double>(++done) / static_cast<double>(count));
    };
    tbb::parallel_for(size_t{0}, count, run, tbb::simple_partitioner());
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(options().cancelled));
    return outcomes;
  }

 private:
  struct Shared {
    const TrainOptions& options;
    std::vector<std::string> notes = {};
    std::mutex progress_mutex = {};
    double progress = 0;
  };

  TrainContext(Shared& shared, double from, double to) : shared_(&shared), from_(from), to_(to) {}

  Shared* shared_;
  double from_;
  double to_;
};

}  // namespace curvegp
