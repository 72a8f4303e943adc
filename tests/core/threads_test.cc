#include "curvegp/core/threads.h"

#include <new>

#include "curvegp/core/cgroup.h"
#include "tbb/parallel_for.h"
#include "tbb/task_arena.h"
#include "tests/testing.h"

namespace curvegp {
namespace {

TEST(CgroupCpuQuota, IsTheTightestOfAGroupAndItsAncestorsRoundedUp) {
  const ScratchFolder root;
  EXPECT_EQ(CgroupCpuQuota(root.path()), std::nullopt);
  root.Write("proc/self/cgroup", "0::/pods/one\n");
  root.Write("sys/fs/cgroup/pods/one/cpu.max", "max 100000\n");
  EXPECT_EQ(CgroupCpuQuota(root.path()), std::nullopt);
  root.Write("sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
  root.Write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  EXPECT_EQ(CgroupCpuQuota(root.path()), 3);
}

TEST(CgroupCpuQuota, ReadsVersionOneInAContainerThatSeesOnlyItsOwnGroup) {
  const ScratchFolder root;
  root.Write("proc/self/cgroup", "5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\n");
  root.Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(CgroupCpuQuota(root.path()), std::nullopt);
  root.Write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(CgroupCpuQuota(root.path()), 1);
}

TEST(CgroupMemoryLimit, IsTheTightestInEitherVersion) {
  const ScratchFolder root;
  root.Write("proc/self/cgroup", "4:memory:/docker/a\n0::/pods/one\n");
  root.Write("sys/fs/cgroup/pods/one/memory.max", "max\n");
  EXPECT_EQ(CgroupMemoryLimit(root.path()), std::nullopt);
  root.Write("sys/fs/cgroup/pods/memory.max", "3221225472\n");
  root.Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(CgroupMemoryLimit(root.path()), size_t{3} << 30);
  root.Write("sys/fs/cgroup/memory/docker/a/memory.limit_in_bytes", "1024\n");
  EXPECT_EQ(CgroupMemoryLimit(root.path()), 1024);
}

TEST(WithThreads, BoundsLoopsAndTurnsAFailedAllocationIntoAStatus) {
  const absl::Status status = WithThreads(1, [] {
    EXPECT_EQ(tbb::this_task_arena::max_concurrency(), 1);
    tbb::parallel_for(0, 4, [](int) { throw std::bad_alloc(); });
    return absl::OkStatus();
  });
  EXPECT_TRUE(Fails(status, absl::StatusCode::kResourceExhausted, "not enough memory"));
  EXPECT_EQ(UsableThreads(1'000'000), UsableThreads());
}

}  // namespace
}  // namespace curvegp
