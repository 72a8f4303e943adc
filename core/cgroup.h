// The tightest limits of this process's cgroup and its ancestors. Both functions read `proc` and
// `sys` under `root`, and know both versions of cgroups.
#pragma once

#include <filesystem>
#include <optional>

namespace curvegp {

// Rounded up to whole processors.
std::optional<int> CgroupCpuQuota(const std::filesystem::path& root = "/");

// In bytes.
std::optional<size_t> CgroupMemoryLimit(const std::filesystem::path& root = "/");

}  // namespace curvegp
