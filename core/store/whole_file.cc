#include "curvegp/core/store/whole_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include "curvegp/core/status.h"

namespace curvegp {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

absl::Status SystemError(std::string_view action, const fs::path& path) {
  const int number = errno;
  return absl::ErrnoToStatus(number, fmt::format("cannot {} {}", action, path.string()));
}

bool WriteAndSync(std::FILE* file, std::string_view contents) {
  return std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
         std::fflush(file) == 0 && fsync(fileno(file)) == 0;
}

// An open, empty file that is to be renamed to `target`.
struct Replacement {
  fs::path target;
  fs::path temporary;
  File file;
};

absl::StatusOr<Replacement> StartReplacing(const fs::path& path) {
  std::error_code unresolved;
  const fs::path target = fs::weakly_canonical(fs::absolute(path, unresolved), unresolved);
  if (unresolved)
    return InvalidArgument("cannot write {}: {}", path.string(), unresolved.message());
  struct stat old {};
  const bool exists = stat(target.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) return InvalidArgument("{} is not a file", path.string());
  if (!fs::is_directory(target.parent_path(), unresolved)) {
    return InvalidArgument("cannot write {}: there is no folder {}", path.string(),
                           target.parent_path().string());
  }

  // Hidden and with another ending, so that a server that watches the folder passes over it.
  const fs::path temporary =
      target.parent_path() / fmt::format(".curvegp-{:08x}.tmp", std::random_device()());
  File file(std::fopen(temporary.c_str(), "wbxe"));
  if (!file) return SystemError("write", path);
  if (exists) fchmod(fileno(file.get()), old.st_mode & ACCESSPERMS);
  return Replacement{target, temporary, std::move(file)};
}

}  // namespace

void SyncFolder(const fs::path& folder) {
  if (const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC); descriptor >= 0) {
    fsync(descriptor);
    close(descriptor);
  }
}

absl::StatusOr<std::string> ReadFile(const fs::path& path, size_t limit) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return SystemError("read", path);
  if (!S_ISREG(status.st_mode)) return InvalidArgument("{} is not a file", path.string());
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file || fstat(fileno(file.get()), &status) != 0) return SystemError("read", path);
  if (static_cast<size_t>(status.st_size) > limit) {
    return InvalidArgument("{} is over the limit of {} MiB", path.string(), limit >> 20);
  }
  std::string contents(status.st_size, '\0');
  contents.resize(std::fread(contents.data(), 1, contents.size(), file.get()));
  if (std::ferror(file.get()) != 0) return SystemError("read", path);
  return contents;
}

absl::Status CheckReplaceable(const fs::path& path) {
  CURVEGP_ASSIGN_OR_RETURN(const Replacement replacement, StartReplacing(path));
  std::remove(replacement.temporary.c_str());
  return absl::OkStatus();
}

absl::Status ReplaceFile(const fs::path& path, std::string_view contents) {
  CURVEGP_ASSIGN_OR_RETURN(const Replacement replacement, StartReplacing(path));
  const auto& [target, temporary, file] = replacement;
  if (!WriteAndSync(file.get(), contents) || std::rename(temporary.c_str(), target.c_str()) != 0) {
    absl::Status failure = SystemError("write", path);
    std::remove(temporary.c_str());
    return failure;
  }
  SyncFolder(target.parent_path());
  return absl::OkStatus();
}

}  // namespace curvegp
