#include "curvegp/core/threads.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <fstream>
#include <new>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "tbb/global_control.h"
#include "tbb/task_arena.h"

namespace curvegp {
namespace {

namespace fs = std::filesystem;

// Without a quota, version 2 writes "max" and version 1 writes -1.
std::optional<int> QuotaIn(const fs::path& folder) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min<double>(std::ceil(quota / period), INT_MAX));
}

}  // namespace

std::optional<int> CgroupCpuQuota(const fs::path& root) {
  std::optional<int> least;
  std::ifstream memberships(root / "proc/self/cgroup");
  // A line is "id:controllers:path". Version 1 mounts each list of controllers under its own name,
  // and version 2 has an empty list.
  for (std::string line; std::getline(memberships, line);) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    const fs::path mount = root / "sys/fs/cgroup" / fields[1];
    for (fs::path group = fs::path(fields[2]).relative_path();; group = group.parent_path()) {
      if (const auto quota = QuotaIn(mount / group))
        least = std::min(*quota, least.value_or(*quota));
      if (group.empty()) break;
    }
  }
  return least;
}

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
