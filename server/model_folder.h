// The layout of a folder of models: DIR/NAME.cgp and DIR/NAME/VERSION.cgp.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace curvegp::server {

// Changes whenever a file is written or replaced, or a link on its path is pointed elsewhere.
struct FileStamp {
  uint64_t device = 0;
  uint64_t inode = 0;
  size_t bytes = 0;
  int64_t changed_nanoseconds = 0;

  bool operator==(const FileStamp&) const = default;
};

struct ModelFile {
  std::string name = {};
  // Empty for DIR/NAME.cgp.
  std::string version = {};
  std::filesystem::path path = {};
  FileStamp stamp = {};
};

struct FolderListing {
  // By name, the highest version first.
  std::map<std::string, std::vector<ModelFile>> models = {};
  // Files that end in .cgp but have no valid name and version.
  std::vector<std::filesystem::path> misnamed = {};
};

// Follows links and skips names that begin with a dot, which is how Kubernetes swaps a volume.
// Fails rather than give part of a listing, which would look as if models had been deleted.
absl::StatusOr<FolderListing> ListModelFolder(const std::filesystem::path& folder);

// A version is numbers joined by '.', '-' or '_', after an optional 'v'. They compare number by
// number, so 10 is higher than 9, and any is higher than none.
bool IsHigherVersion(std::string_view left, std::string_view right);

}  // namespace curvegp::server
