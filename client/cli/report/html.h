// What every report's page shares: its frame, its style and Chart.js.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "nlohmann/json_fwd.hpp"

namespace curvegp::cli {

// One HTML page that needs no other file and no network. `script` draws it from `data` with the
// functions of plots.js, so no name from a user's file is ever parsed as markup.
std::string MakePage(std::string_view script, const nlohmann::json& data);

absl::Status WritePage(const std::string& path, std::string_view page);

}  // namespace curvegp::cli
