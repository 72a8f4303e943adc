#include "curvegp/server/logging.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "curvegp/compat/grpc.h"
#include "nlohmann/json.hpp"
#include "spdlog/pattern_formatter.h"
#include "spdlog/sinks/stdout_sinks.h"
#include "spdlog/spdlog.h"

namespace curvegp::server {
namespace {

// The entry's text, made safe for a line: escaped for JSON, or without control characters.
class SafeText : public spdlog::custom_flag_formatter {
 public:
  explicit SafeText(bool json) : json_(json) {}

  void format(const spdlog::details::log_msg& entry, const std::tm&,
              spdlog::memory_buf_t& line) override {
    std::string text(entry.payload.begin(), entry.payload.end());
    if (json_) {
      text = nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    } else {
      std::ranges::replace_if(text, absl::ascii_iscntrl, '?');
    }
    line.append(text);
  }

  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<SafeText>(json_);
  }

 private:
  bool json_;
};

// What gRPC and Protocol Buffers report is mostly a caller's fault, such as a failed handshake, and
// may quote what the caller sent. So it is kept for debugging, unless the process is about to
// abort.
void LogFromLibrary(std::string_view text, bool fatal) {
  spdlog::log(fatal ? spdlog::level::critical : spdlog::level::debug, "gRPC: {}", text);
}

}  // namespace

void StartLogging(const std::string& level, bool json) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<SafeText>('*', json).set_pattern(
      json ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%*})"
           : "%Y-%m-%dT%H:%M:%S.%eZ %l: %*");
  spdlog::set_default_logger(spdlog::stderr_logger_mt("curvegp-server"));
  spdlog::set_formatter(std::move(formatter));
  spdlog::set_level(spdlog::level::from_str(level));
  compat::CaptureLogs(LogFromLibrary);
}

}  // namespace curvegp::server
