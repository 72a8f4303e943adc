#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "curvegp/server/watched_file.h"

namespace curvegp::server {

// The bearer tokens that callers may present, one a line in a file. One thread at a time may call
// Refresh, and any may call Check.
class Tokens {
 public:
  // With an empty path, every caller is admitted.
  explicit Tokens(std::string path) : file_(std::move(path)) {}

  // Takes up a changed file. If that fails, nobody is admitted: it may have been emptied on
  // purpose.
  absl::Status Refresh();

  bool required() const { return !file_.path().empty(); }
  // `authorization` is the header of that name.
  absl::Status Check(std::string_view authorization) const;

 private:
  WatchedFile file_;
  mutable std::mutex mutex_;
  std::vector<std::string> tokens_;
};

}  // namespace curvegp::server
