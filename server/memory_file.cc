#include "curvegp/server/memory_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "absl/cleanup/cleanup.h"

namespace curvegp::server {

MemoryFile::~MemoryFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::Status MemoryFile::Replace(std::string_view contents) {
  const int fresh = memfd_create("curvegp", MFD_CLOEXEC);
  if (fresh < 0) return absl::ErrnoToStatus(errno, "a file in memory");
  const absl::Cleanup close_fresh = [fresh] { close(fresh); };
  const std::array<timespec, 2> times = {{{}, {.tv_sec = ++generation_, .tv_nsec = 0}}};
  if (write(fresh, contents.data(), contents.size()) == std::ssize(contents) &&
      futimens(fresh, times.data()) == 0) {
    const int placed =
        descriptor_ < 0 ? fcntl(fresh, F_DUPFD_CLOEXEC, 0) : dup3(fresh, descriptor_, O_CLOEXEC);
    if (placed >= 0) {
      descriptor_ = placed;
      return absl::OkStatus();
    }
  }
  return absl::ErrnoToStatus(errno, "a file in memory");
}

std::string MemoryFile::path() const {
  return descriptor_ < 0 ? "" : "/proc/self/fd/" + std::to_string(descriptor_);
}

}  // namespace curvegp::server
