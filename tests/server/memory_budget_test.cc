#include "curvegp/server/memory_budget.h"

#include <atomic>
#include <thread>
#include <vector>

#include "tests/testing.h"

namespace curvegp::server {
namespace {

TEST(MemoryBudget, NeverLendsMoreThanItHas) {
  MemoryBudget budget(100);
  std::atomic<int> running = 0;
  std::vector<std::jthread> threads;
  for (int i = 0; i < 8; ++i) {
    threads.emplace_back([&] {
      Lease lease(budget);
      ASSERT_OK(lease.AwaitResize(40, Seconds(60)));
      EXPECT_LE(++running, 2);
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      --running;
    });
  }
  threads.clear();
  EXPECT_EQ(budget.used(), 0);
}

TEST(MemoryBudget, SaysWhetherWaitingCanHelp) {
  MemoryBudget budget(100);
  Lease holder(budget);
  ASSERT_TRUE(holder.TryResize(100));
  Lease other(budget);
  EXPECT_TRUE(Fails(other.AwaitResize(101, Seconds(60)), absl::StatusCode::kOutOfRange, "memory"));
  EXPECT_TRUE(absl::IsResourceExhausted(other.AwaitResize(1, Seconds(0.01))));
  EXPECT_TRUE(absl::IsCancelled(other.AwaitResize(1, Seconds(60), [] { return true; })));
  EXPECT_EQ(budget.used(), 100);
}

TEST(MemoryBudget, AnAnswerKeepsItsPartAfterItsJobHasEnded) {
  MemoryBudget budget(100);
  Lease job(budget);
  ASSERT_TRUE(job.TryResize(80));
  Lease answer = job.Split(30);
  EXPECT_EQ(budget.used(), 80);
  job = Lease(budget);
  EXPECT_EQ(budget.used(), 30);
  const Lease unforeseen = job.Split(90);
  EXPECT_EQ(budget.used(), 120);
  EXPECT_FALSE(job.TryResize(1));
  EXPECT_TRUE(answer.TryResize(20));
}

}  // namespace
}  // namespace curvegp::server
