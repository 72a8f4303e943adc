#include "curvegp/server/memory_budget.h"

#include <atomic>
#include <thread>
#include <vector>

#include "tests/testing.h"

namespace curvegp::server {
namespace {

bool Never() { return false; }

TEST(MemoryBudget, NeverLendsMoreThanItHas) {
  MemoryBudget budget(100, Seconds(60));
  std::atomic<int> running = 0;
  std::vector<std::jthread> threads;
  for (int i = 0; i < 8; ++i) {
    threads.emplace_back([&] {
      EXPECT_OK(budget.Run(40, Never, [&] {
        EXPECT_LE(++running, 2);
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        --running;
        return absl::OkStatus();
      }));
    });
  }
}

TEST(MemoryBudget, OversizedWorkRunsAloneAndOthersGiveUp) {
  MemoryBudget budget(100, Seconds(0.01));
  EXPECT_OK(budget.Run(500, Never, [&] {
    EXPECT_TRUE(Fails(budget.Run(1, Never, absl::OkStatus), absl::StatusCode::kResourceExhausted,
                      "memory"));
    EXPECT_TRUE(absl::IsCancelled(budget.Run(
        1, [] { return true; }, absl::OkStatus)));
    return absl::OkStatus();
  }));
  EXPECT_OK(budget.Run(100, Never, absl::OkStatus));
}

}  // namespace
}  // namespace curvegp::server
