// Reading and replacing a file as a whole. Errors name the file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace curvegp {

// NotFound if there is none, and InvalidArgument if it is not a regular file of at most `limit`
// bytes.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path, size_t limit);

// Whatever happens, even a crash or a full disk, `path` holds either its old contents or the new.
// An old file's permissions are kept, and a symbolic link is followed.
absl::Status ReplaceFile(const std::filesystem::path& path, std::string_view contents);

// Fails now as ReplaceFile would later, unless the disk fills up. It leaves nothing behind.
absl::Status CheckReplaceable(const std::filesystem::path& path);

// Makes a file's new name durable, where the file system can.
void SyncFolder(const std::filesystem::path& folder);

}  // namespace curvegp
