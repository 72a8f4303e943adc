#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "curvegp/server/options.h"

namespace curvegp::server {

// Threads that run jobs in order of arrival. A job starts within `max_wait` or is shed, so neither
// memory nor latency grows with the load. Thread-safe.
class WorkQueue {
 public:
  struct Limits {
    int threads = 1;
    Seconds max_wait{1};
    size_t max_jobs = 4096;
    // Of the jobs that wait or run.
    size_t max_bytes = 256 * kMebibyte;
    // How far the threads step back when a core is wanted elsewhere, as in nice(1).
    int niceness = 0;
  };

  enum class Verdict { kRun, kShed };
  // Called exactly once. When shed, it may be on the submitting thread, and must return at once.
  using Job = std::function<void(Verdict)>;

  explicit WorkQueue(const Limits& limits);
  // Waits for every job that it accepted.
  ~WorkQueue();

  // `bytes` is the memory that the job holds until it ends.
  void Submit(size_t bytes, Job job);

  // The jobs that have not started.
  size_t length() const;

 private:
  struct Entry {
    Job job;
    size_t bytes;
    Clock::time_point arrival;
  };

  bool HasRoom(size_t bytes, Clock::time_point now) const;
  void Work();

  const Limits limits_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Entry> waiting_;
  size_t held_bytes_ = 0;
  bool closing_ = false;
  // Last, so that they are joined while the rest still exists.
  std::vector<std::jthread> threads_;
};

}  // namespace curvegp::server
