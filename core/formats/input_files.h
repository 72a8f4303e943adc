// The files that a command's paths stand for.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace curvegp {

struct InputFile {
  std::string path;
  // What its samples are called: the path below the folder given, without the extension. Where two
  // files would share that, it is the whole path.
  std::string name;
  // Whether the file was found in a folder, rather than named by the user.
  bool listed = false;
  // The file's size. Unknown for a pipe, which can be read only once.
  std::optional<size_t> bytes = {};
};

// A folder gives the files in and below it, with numbers in their names in numerical order. What
// is plainly not data (hidden files, notes, pictures, models) is left out.
absl::StatusOr<std::vector<InputFile>> ListInputFiles(std::span<const std::string> paths);

}  // namespace curvegp
