#pragma once

#include <string>

#include "absl/status/status.h"

namespace curvegp::server {

// OK if the server that was given `http_listen` is ready, whether or not it has TLS.
absl::Status Probe(const std::string& http_listen);

}  // namespace curvegp::server
