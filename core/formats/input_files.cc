#include "curvegp/core/formats/input_files.h"

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/line_reader.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

namespace fs = std::filesystem;

bool IsHidden(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') ||
         name == "__MACOSX";
}

bool IsNotData(const fs::path& path) {
  return IsOneOf(Folded(path.stem().native()), {"readme", "notes", "license", "licence"}) ||
         IsOneOf(
             Folded(path.extension().native()),
             {".md",  ".pdf", ".doc", ".docx", ".html", ".png", ".jpg", ".jpeg", ".svg", ".json",
              ".log", ".ini", ".db",  ".bak",  ".py",   ".sh",  ".cgp", ".mps",  ".mpl", ".mgr"});
}

bool IsBinary(const fs::path& path) {
  return IsOneOf(Folded(path.extension().native()),
                 {".mpr", ".spa", ".spc", ".sp", ".0", ".nox", ".xls", ".xlsx", ".ods"});
}

// An instrument's own file is passed over when its export lies beside it.
void DropExported(std::vector<fs::path>& files) {
  absl::flat_hash_set<std::string> exports;
  for (const fs::path& file : files) {
    if (!IsBinary(file)) exports.insert(fs::path(file).replace_extension());
  }
  std::erase_if(files, [&](const fs::path& file) {
    return IsBinary(file) && exports.contains(fs::path(file).replace_extension().native());
  });
}

absl::StatusOr<std::vector<fs::path>> FilesBelow(const std::string& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (IsHidden(entry->path())) {
      entry.disable_recursion_pending();
    } else if (std::error_code unknown; !entry->is_directory(unknown) &&
                                        !entry->is_other(unknown) && !IsNotData(entry->path())) {
      files.push_back(entry->path());
    }
  }
  if (error) return InvalidArgument("{}: {}", folder, error.message());
  if (files.empty()) return InvalidArgument("{}: the folder has no data files", folder);
  DropExported(files);
  std::ranges::sort(files, [](const fs::path& a, const fs::path& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return files;
}

}  // namespace

absl::StatusOr<std::vector<InputFile>> ListInputFiles(std::span<const std::string> paths) {
  std::vector<InputFile> inputs;
  for (const std::string& path : paths) {
    if (std::error_code unknown; !fs::is_directory(path, unknown)) {
      inputs.push_back({path, fs::path(path).stem()});
      continue;
    }
    CURVEGP_ASSIGN_OR_RETURN(const std::vector<fs::path> files, FilesBelow(path));
    for (const fs::path& file : files) {
      inputs.push_back({file, file.lexically_relative(path).replace_extension(), true});
    }
  }
  absl::flat_hash_map<std::string, size_t> uses;
  for (const InputFile& input : inputs) ++uses[input.name];
  for (InputFile& input : inputs) {
    input.name = UserText(uses[input.name] > 1 ? input.path : input.name);
    std::error_code unknown;
    const size_t bytes = fs::file_size(input.path, unknown);
    if (!unknown && input.path != kStandardInput) input.bytes = bytes;
  }
  return inputs;
}

}  // namespace curvegp
