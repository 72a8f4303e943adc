#include "curvegp/server/work_queue.h"

#include <sys/resource.h>

namespace curvegp::server {

WorkQueue::WorkQueue(const Limits& limits) : limits_(limits) {
  for (int i = 0; i < limits.threads; ++i) threads_.emplace_back([this] { Work(); });
}

WorkQueue::~WorkQueue() {
  const std::lock_guard lock(mutex_);
  closing_ = true;
  changed_.notify_all();
}

void WorkQueue::Submit(size_t bytes, Job job) {
  const Clock::time_point now = Clock::now();
  std::unique_lock lock(mutex_);
  if (!HasRoom(bytes, now)) {
    lock.unlock();
    return job(Verdict::kShed);
  }
  waiting_.push_back({std::move(job), bytes, now});
  held_bytes_ += bytes;
  lock.unlock();
  changed_.notify_one();
}

size_t WorkQueue::length() const {
  const std::lock_guard lock(mutex_);
  return waiting_.size();
}

// Once the queue is well behind, a newcomer is better off hearing so now than after its wait.
bool WorkQueue::HasRoom(size_t bytes, Clock::time_point now) const {
  if (closing_ || held_bytes_ + bytes > limits_.max_bytes) return false;
  return waiting_.empty() || (waiting_.size() < limits_.max_jobs &&
                              now - waiting_.front().arrival < limits_.max_wait / 2);
}

void WorkQueue::Work() {
  // On Linux this concerns the calling thread alone.
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + limits_.niceness);
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return closing_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    Entry entry = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    entry.job(Clock::now() - entry.arrival <= limits_.max_wait ? Verdict::kRun : Verdict::kShed);
    entry.job = nullptr;
    lock.lock();
    held_bytes_ -= entry.bytes;
  }
}

}  // namespace curvegp::server
