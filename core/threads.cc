#include "curvegp/core/threads.h"

#include <algorithm>
#include <climits>
#include <new>

#include "curvegp/core/cgroup.h"
#include "tbb/global_control.h"
#include "tbb/task_arena.h"

namespace curvegp {

int UsableThreads(int asked) {
  static const int quota = CgroupCpuQuota().value_or(INT_MAX);
  // By default this is the size of the affinity mask.
  const auto allowed = static_cast<int>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  return std::min({allowed, quota, asked > 0 ? asked : INT_MAX});
}

absl::Status WithThreads(int asked, const std::function<absl::Status()>& work) {
  try {
    return tbb::task_arena(UsableThreads(asked)).execute(work);
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError(
        "there is not enough memory. Use fewer threads, samples or points.");
  }
}

}  // namespace curvegp
