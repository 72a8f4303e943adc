#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "curvegp/server/options.h"

namespace curvegp::server {

// A file of lines that callers wait to see on the disk. All that arrive during one write go into
// the next, so they share the wait. Each write opens the path anew, so the file can be renamed at
// any time. Thread-safe.
class AuditLog {
 public:
  using Done = std::function<void(const absl::Status&)>;

  // With an empty path there is no log. A write that takes longer than `patience` has failed.
  explicit AuditLog(std::string path, Seconds patience = Seconds(5));
  // Calls every Done that is still due.
  ~AuditLog();

  bool enabled() const { return !path_.empty(); }

  // Does not block. `done` is called once, on the log's thread: with OK when `lines` are on the
  // disk, and with Unavailable if they may not be.
  void Append(std::string lines, Done done);
  // The same, but it waits for the outcome.
  absl::Status Write(std::string lines);

 private:
  void Work();
  absl::Status Commit(std::vector<std::string> texts);

  const std::string path_;
  const Seconds patience_;
  // The last write, while it has not returned. Only the log's thread uses it.
  std::future<absl::Status> writing_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::string> texts_;
  std::vector<Done> waiting_;
  bool closing_ = false;
  // Last, so that it is joined while the rest still exists.
  std::jthread thread_;
};

}  // namespace curvegp::server
