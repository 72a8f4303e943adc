#include "curvegp/server/model_folder.h"

#include <sys/stat.h>

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "curvegp/core/status.h"
#include "simdjson.h"

namespace curvegp::server {
namespace {

namespace fs = std::filesystem;

// Each number as its count of digits and the digits, which orders numbers of any length. Empty if
// `version` is not one.
std::vector<std::pair<size_t, std::string>> Numbers(std::string_view version) {
  if (version.starts_with('v') || version.starts_with('V')) version.remove_prefix(1);
  std::vector<std::pair<size_t, std::string>> numbers;
  for (absl::string_view digits : absl::StrSplit(std::string(version), absl::ByAnyChar(".-_"))) {
    if (digits.empty() || !std::ranges::all_of(digits, absl::ascii_isdigit)) return {};
    while (absl::ConsumePrefix(&digits, "0")) {
    }
    numbers.emplace_back(digits.size(), digits);
  }
  return numbers;
}

absl::StatusOr<std::vector<fs::path>> VisibleEntries(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (!entry->path().filename().string().starts_with('.')) entries.push_back(entry->path());
  }
  if (error) return absl::ErrnoToStatus(error.value(), folder.string());
  return entries;
}

std::optional<FileStamp> StampOfModelFile(const fs::path& path) {
  struct stat status = {};
  if (path.extension() != ".cgp" || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return std::nullopt;
  }
  return FileStamp{
      .device = status.st_dev,
      .inode = status.st_ino,
      .bytes = static_cast<size_t>(status.st_size),
      .changed_nanoseconds = status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

void Add(const std::string& name, const std::string& version, const fs::path& path,
         FolderListing& listing) {
  const std::optional<FileStamp> stamp = StampOfModelFile(path);
  if (!stamp) return;
  if (!simdjson::validate_utf8(name) || (!version.empty() && Numbers(version).empty())) {
    listing.misnamed.push_back(path);
  } else {
    listing.models[name].push_back({name, version, path, *stamp});
  }
}

// A link may dangle in the middle of a swap, and a volume's lost+found is closed to the server.
bool HoldsNoModels(const absl::Status& status) {
  return absl::IsNotFound(status) || absl::IsPermissionDenied(status);
}

}  // namespace

bool IsHigherVersion(std::string_view left, std::string_view right) {
  return std::pair(Numbers(left), left) > std::pair(Numbers(right), right);
}

absl::StatusOr<FolderListing> ListModelFolder(const fs::path& folder) {
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<fs::path> entries, VisibleEntries(folder));
  FolderListing listing;
  for (const fs::path& entry : entries) {
    if (std::error_code ignored; !fs::is_directory(entry, ignored)) {
      Add(entry.stem(), "", entry, listing);
    } else if (const auto files = VisibleEntries(entry); files.ok()) {
      for (const fs::path& file : *files) Add(entry.filename(), file.stem(), file, listing);
    } else if (!HoldsNoModels(files.status())) {
      return files.status();
    }
  }
  for (auto& [name, files] : listing.models) {
    std::ranges::sort(files, IsHigherVersion, &ModelFile::version);
  }
  return listing;
}

}  // namespace curvegp::server
