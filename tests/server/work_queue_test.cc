#include "curvegp/server/work_queue.h"

#include <atomic>
#include <latch>

#include "curvegp/server/scheduler.h"
#include "tests/testing.h"

namespace curvegp::server {
namespace {

using Verdict = WorkQueue::Verdict;
using testing::ElementsAre;

constexpr Seconds kNever{3600};

// Keeps one of a queue's threads busy until it is opened. Must outlive the queue.
class Gate {
 public:
  WorkQueue::Job Job() {
    return [this](Verdict) {
      entered_.count_down();
      opened_.wait();
    };
  }
  void Block(WorkQueue& queue) {
    queue.Submit(0, Job());
    entered_.wait();
  }
  void Open() { opened_.count_down(); }

 private:
  std::latch entered_{1};
  std::latch opened_{1};
};

// Submits jobs of these sizes while the only thread is busy. Gives each one's verdict.
std::vector<Verdict> VerdictsBehindABusyThread(const WorkQueue::Limits& limits,
                                               const std::vector<size_t>& sizes,
                                               Seconds pause = {}) {
  std::vector<Verdict> verdicts(sizes.size());
  Gate gate;
  {
    WorkQueue queue(limits);
    gate.Block(queue);
    for (size_t i = 0; i < sizes.size(); ++i) {
      queue.Submit(sizes[i], [&verdicts, i](Verdict verdict) { verdicts[i] = verdict; });
    }
    std::this_thread::sleep_for(pause);
    gate.Open();
  }
  return verdicts;
}

TEST(WorkQueue, ShedsJobsPastItsLength) {
  EXPECT_THAT(VerdictsBehindABusyThread({.max_wait = kNever, .max_jobs = 2}, {0, 0, 0}),
              ElementsAre(Verdict::kRun, Verdict::kRun, Verdict::kShed));
}

TEST(WorkQueue, ShedsJobsPastItsMemory) {
  EXPECT_THAT(VerdictsBehindABusyThread({.max_wait = kNever, .max_bytes = 100}, {60, 60, 40}),
              ElementsAre(Verdict::kRun, Verdict::kShed, Verdict::kRun));
}

TEST(WorkQueue, ShedsAJobThatWaitedTooLong) {
  EXPECT_THAT(VerdictsBehindABusyThread({.max_wait = Seconds(0.01)}, {0}, Seconds(0.02)),
              ElementsAre(Verdict::kShed));
}

TEST(WorkQueue, RefusesAtOnceWhenItIsWellBehind) {
  Gate gate;
  WorkQueue queue({.max_wait = Seconds(0.02)});
  gate.Block(queue);
  queue.Submit(0, [](Verdict) {});
  std::this_thread::sleep_for(Seconds(0.015));
  std::atomic<bool> shed = false;
  queue.Submit(0, [&shed](Verdict verdict) { shed = verdict == Verdict::kShed; });
  EXPECT_TRUE(shed);
  EXPECT_EQ(queue.length(), 1);
  gate.Open();
}

TEST(WorkQueue, CallsEveryJobOnceUnderContention) {
  constexpr int kSubmitters = 4;
  constexpr int kJobsEach = 2000;
  std::vector<int> calls(kSubmitters * kJobsEach);
  {
    WorkQueue queue({.threads = 3, .max_jobs = 16});
    std::vector<std::jthread> submitters;
    for (int submitter = 0; submitter < kSubmitters; ++submitter) {
      submitters.emplace_back([&, first = submitter * kJobsEach] {
        for (int i = first; i < first + kJobsEach; ++i) {
          queue.Submit(1, [&calls, i](Verdict) { ++calls[i]; });
        }
      });
    }
  }
  EXPECT_THAT(calls, testing::Each(1));
}

TEST(Scheduler, RunsSmallJobsWhileBulkOnesFillItsThreadsAndQueue) {
  std::latch finish(1);
  std::latch quick_ran(1);
  std::atomic<int> shed = 0;
  const ServerOptions options = {.threads = 1, .max_wait = kNever};
  Scheduler scheduler(options, Plan::For(options));
  while (shed == 0) {
    scheduler.Run(Lane::kBulk, 0, [&](Verdict verdict) {
      if (verdict == Verdict::kShed) {
        ++shed;
      } else {
        finish.wait();
      }
    });
  }
  bool ran_inline = false;
  scheduler.Run(Lane::kInline, 0, [&](Verdict verdict) { ran_inline = verdict == Verdict::kRun; });
  EXPECT_TRUE(ran_inline);
  scheduler.Run(Lane::kQuick, 0, [&](Verdict verdict) {
    EXPECT_EQ(verdict, Verdict::kRun);
    quick_ran.count_down();
  });
  quick_ran.wait();
  finish.count_down();
}

}  // namespace
}  // namespace curvegp::server
