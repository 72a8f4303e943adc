// How a server is set up. main.cc has a flag, with its help, for each of these.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>

#include "curvegp/core/threads.h"

namespace curvegp::server {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline constexpr size_t kMebibyte = size_t{1} << 20;
// A limit that is left for the Plan to work out.
inline constexpr size_t kUnstated = SIZE_MAX;

struct RepositoryOptions {
  std::filesystem::path folder = {};
  size_t max_versions = 8;
  size_t max_bytes = kUnstated;
};

struct TlsFiles {
  std::string cert = {};
  std::string key = {};
  std::string client_ca = {};
};

struct ServerOptions {
  RepositoryOptions repository = {};
  Seconds poll{0.25};

  std::string listen = "127.0.0.1:50051";
  // Empty for none.
  std::string http_listen = {};

  TlsFiles tls = {};
  std::string token_file = {};
  bool allow_insecure = false;
  // Empty for none.
  std::string audit_log = {};

  int threads = UsableThreads();
  size_t max_memory_bytes = kUnstated;
  Seconds max_wait{0.5};
  size_t max_message_bytes = 64 * kMebibyte;
  size_t max_streams = 1024;
  // Zero for no limit.
  Seconds max_connection_age{0};

  Seconds drain_delay{0};
  Seconds drain_timeout{25};
};

}  // namespace curvegp::server
