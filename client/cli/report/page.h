#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvegp/core/store/model_file.h"

namespace curvegp::cli {

// One HTML page that needs no other file and no network. The page draws itself from JSON, so no
// name from a user's file is ever parsed as markup.
absl::StatusOr<std::string> ReportPage(const StoredModel& stored, std::string_view name);

}  // namespace curvegp::cli
