#include "curvegp/core/cgroup.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"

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

// Without a limit, version 2 writes "max" and version 1 more than any machine has.
std::optional<size_t> MemoryLimitIn(const fs::path& folder) {
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    if (size_t bytes = 0; std::ifstream(folder / name) >> bytes) return bytes;
  }
  return std::nullopt;
}

template <typename Limit>
std::optional<Limit> Tightest(const fs::path& root,
                              std::optional<Limit> (*limit_in)(const fs::path&)) {
  std::optional<Limit> least;
  std::ifstream memberships(root / "proc/self/cgroup");
  // A line is "id:controllers:path". Version 1 mounts each list of controllers under its own name,
  // and version 2 has an empty list.
  for (std::string line; std::getline(memberships, line);) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    const fs::path mount = root / "sys/fs/cgroup" / fields[1];
    for (fs::path group = fs::path(fields[2]).relative_path();; group = group.parent_path()) {
      if (const auto limit = limit_in(mount / group))
        least = std::min(*limit, least.value_or(*limit));
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace

std::optional<int> CgroupCpuQuota(const fs::path& root) { return Tightest(root, QuotaIn); }

std::optional<size_t> CgroupMemoryLimit(const fs::path& root) {
  return Tightest(root, MemoryLimitIn);
}

}  // namespace curvegp
