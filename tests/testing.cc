#include "tests/testing.h"

#include <cstdlib>
#include <fstream>

namespace curvegp {

testing::AssertionResult Fails(const absl::Status& status, absl::StatusCode code,
                               std::string_view part) {
  if (status.code() == code && Message(status).find(part) != std::string_view::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "expected " << code << " with \"" << part << "\", got " << status;
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "curvegp-XXXXXX";
  EXPECT_NE(mkdtemp(pattern.data()), nullptr);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() { std::filesystem::remove_all(path_); }

std::string ScratchFolder::Write(const std::filesystem::path& name,
                                 std::string_view contents) const {
  const std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << contents;
  return file;
}

}  // namespace curvegp
