#pragma once

#include <string>

namespace curvegp::server {

// Sends the server's log, and that of gRPC and Protocol Buffers, to stderr: one line an entry,
// whatever its text holds. `level` is "debug", "info", "warning" or "error".
void StartLogging(const std::string& level, bool json);

}  // namespace curvegp::server
