#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace curvegp::server {

// A file that lives in memory and yet has a path, for a library that reads only from paths.
class MemoryFile {
 public:
  MemoryFile() = default;
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  // Atomically, and with a modification time that differs from the last by a whole second.
  absl::Status Replace(std::string_view contents);

  // Empty until the first Replace, and then always the same.
  std::string path() const;

 private:
  int descriptor_ = -1;
  time_t generation_ = 0;
};

}  // namespace curvegp::server
