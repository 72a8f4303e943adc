#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace curvegp::server {

// A small file, such as a certificate, that an operator may replace while the server runs.
class WatchedFile {
 public:
  // An empty path stands for an empty file.
  explicit WatchedFile(std::string path) : path_(std::move(path)) {}

  // Reads it again. True the first time, and whenever `contents` has changed.
  bool Reread();

  const std::string& path() const { return path_; }
  const absl::StatusOr<std::string>& contents() const { return contents_; }

 private:
  std::string path_;
  absl::StatusOr<std::string> contents_;
};

}  // namespace curvegp::server
