#include "curvegp/server/audit_log.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "curvegp/core/status.h"
#include "curvegp/core/store/whole_file.h"
#include "spdlog/spdlog.h"

namespace curvegp::server {
namespace {

bool WriteAll(int file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(file, text.data(), text.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) text.remove_prefix(count);
  }
  return true;
}

// A power cut can leave the file so.
bool EndsWithinALine(const std::string& path, off_t size) {
  char last = '\n';
  if (size > 0) std::ifstream(path).seekg(size - 1).get(last);
  return last != '\n';
}

// False, with errno set, unless the lines will be found again after a power cut.
bool Synchronize(int file, const std::string& path, bool is_new) {
  // A pipe has nothing to synchronise.
  if (fdatasync(file) != 0) return errno == EINVAL;
  if (is_new) SyncFolder(std::filesystem::path(path).parent_path() / ".");
  // A rotation may have compressed and removed the file meanwhile.
  struct stat status = {};
  errno = ENOENT;
  return fstat(file, &status) == 0 && status.st_nlink > 0;
}

// Appends all of `texts` or none. The lock lets several servers share a file.
absl::Status AppendDurably(const std::string& path, const std::vector<std::string>& texts) {
  const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0640);
  if (file < 0) return absl::ErrnoToStatus(errno, path);
  const absl::Cleanup close_file = [file] { close(file); };
  flock(file, LOCK_EX);
  const off_t size = lseek(file, 0, SEEK_END);
  bool written = !EndsWithinALine(path, size) || WriteAll(file, "\n");
  for (const std::string& text : texts) written = written && WriteAll(file, text);
  if (written && Synchronize(file, path, size == 0)) return absl::OkStatus();
  absl::Status failure = absl::ErrnoToStatus(errno, path);
  std::ignore = ftruncate(file, size);
  return failure;
}

}  // namespace

AuditLog::AuditLog(std::string path, Seconds patience)
    : path_(std::move(path)), patience_(patience) {
  if (enabled()) thread_ = std::jthread([this] { Work(); });
}

AuditLog::~AuditLog() {
  const std::lock_guard lock(mutex_);
  closing_ = true;
  changed_.notify_one();
}

absl::Status AuditLog::Write(std::string lines) {
  const auto outcome = std::make_shared<std::promise<absl::Status>>();
  Append(std::move(lines), [outcome](const absl::Status& status) { outcome->set_value(status); });
  return outcome->get_future().get();
}

void AuditLog::Append(std::string lines, Done done) {
  const std::lock_guard lock(mutex_);
  texts_.push_back(std::move(lines));
  waiting_.push_back(std::move(done));
  changed_.notify_one();
}

void AuditLog::Work() {
  for (absl::Status last;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closing_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    std::vector<std::string> texts = std::exchange(texts_, {});
    const std::vector<Done> waiting = std::exchange(waiting_, {});
    lock.unlock();

    const absl::Status status = Commit(std::move(texts));
    if (std::exchange(last, status) != status) {
      status.ok() ? spdlog::info("the audit log can be written again")
                  : spdlog::error("giving no predictions: {}", Message(status));
    }
    // The cause names a path of the server's, which is for its own log only.
    const absl::Status told =
        status.ok() ? status : absl::UnavailableError("the server cannot write its audit log");
    for (const Done& done : waiting) done(told);
  }
}

// Nothing can interrupt a write to a disk that hangs, so it gets a thread that nobody has to join.
absl::Status AuditLog::Commit(std::vector<std::string> texts) {
  const auto returns_within = [this](Seconds time) {
    return writing_.wait_for(time) == std::future_status::ready;
  };
  if (!writing_.valid() || returns_within(Seconds(0))) {
    std::packaged_task task(
        [path = path_, texts = std::move(texts)] { return AppendDurably(path, texts); });
    writing_ = task.get_future();
    try {
      std::thread(std::move(task)).detach();
    } catch (const std::system_error& error) {
      return absl::UnavailableError(error.what());
    }
    if (returns_within(patience_)) return writing_.get();
  }
  return Error(absl::StatusCode::kUnavailable, "{}: a write has taken over {} s", path_,
               patience_.count());
}

}  // namespace curvegp::server
