#include "curvegp/client/cli/report/html.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "absl/strings/str_replace.h"
#include "curvegp/core/status.h"
#include "nlohmann/json.hpp"

namespace curvegp::cli {

extern const char kPageTemplate[];

std::string MakePage(std::string_view script, const nlohmann::json& data) {
  const std::string json = data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  // Without "<", nothing in the JSON can end the element that holds it.
  return absl::StrReplaceAll(kPageTemplate,
                             {{"%DATA%", absl::StrReplaceAll(json, {{"<", "\\u003c"}})},
                              {"%SCRIPT%", std::string(script)}});
}

absl::Status WritePage(const std::string& path, std::string_view page) {
  std::ofstream file(path, std::ios::binary);
  file << page << std::flush;
  return file ? absl::OkStatus() : InvalidArgument("{}: {}", path, std::strerror(errno));
}

}  // namespace curvegp::cli
