#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvegp/core/store/model_file.h"

namespace curvegp::cli {

// How good a model is, and why, as a page of html.h.
absl::StatusOr<std::string> ReportPage(const StoredModel& stored, std::string_view name);

}  // namespace curvegp::cli
