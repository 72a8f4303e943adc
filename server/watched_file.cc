#include "curvegp/server/watched_file.h"

#include <cerrno>
#include <fstream>
#include <sstream>
#include <utility>

namespace curvegp::server {
namespace {

absl::StatusOr<std::string> Read(const std::string& path) {
  if (path.empty()) return "";
  const std::ifstream file(path, std::ios::binary);
  if (!file) return absl::ErrnoToStatus(errno, path);
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

}  // namespace

bool WatchedFile::Reread() {
  const absl::StatusOr<std::string> before = std::exchange(contents_, Read(path_));
  return before != contents_;
}

}  // namespace curvegp::server
