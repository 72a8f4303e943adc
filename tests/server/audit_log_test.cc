#include "curvegp/server/audit_log.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>
#include <set>
#include <sstream>

#include "tests/testing.h"

namespace curvegp::server {
namespace {

std::string Contents(const std::filesystem::path& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

TEST(AuditLog, HasEveryLineOnceHoweverOftenItIsRenamed) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "audit";
  AuditLog log(path, Seconds(60));
  std::vector<std::jthread> writers;
  for (int writer = 0; writer < 4; ++writer) {
    writers.emplace_back([&, writer] {
      for (int i = 0; i < 25; ++i) {
        const std::string name = std::to_string(25 * writer + i);
        EXPECT_OK(log.Write(name + "\n"));
        std::error_code already_renamed;
        std::filesystem::rename(path, folder.path() / name, already_renamed);
      }
    });
  }
  writers.clear();
  std::multiset<int> found;
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
    std::ifstream lines(file.path());
    found.insert(std::istream_iterator<int>(lines), {});
  }
  EXPECT_EQ(found.size(), 100);
  EXPECT_EQ(std::set(found.begin(), found.end()).size(), 100);
}

TEST(AuditLog, DoesNotContinueALineThatACrashCutShort) {
  const ScratchFolder folder;
  const std::string path = folder.Write("audit", "whole\nha");
  AuditLog log(path, Seconds(60));
  ASSERT_OK(log.Write("next\n"));
  EXPECT_EQ(Contents(path), "whole\nha\nnext\n");
}

TEST(AuditLog, RefusesWhileAWriteHangsAndThenRecovers) {
  const ScratchFolder folder;
  const std::string path = folder.Write("audit", "");
  AuditLog log(path, Seconds(0.2));
  const int holder = open(path.c_str(), O_RDONLY);
  ASSERT_EQ(flock(holder, LOCK_EX), 0);
  EXPECT_TRUE(absl::IsUnavailable(log.Write("late\n")));
  EXPECT_TRUE(absl::IsUnavailable(log.Write("never begun\n")));
  close(holder);
  while (!log.Write("").ok()) std::this_thread::yield();
  EXPECT_EQ(Contents(path), "late\n");
}

}  // namespace
}  // namespace curvegp::server
