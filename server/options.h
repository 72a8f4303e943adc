// How a server is set up. main.cc has a flag, with its help, for each of these.
#pragma once

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <string>
#include <thread>

namespace curvegp::server {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline constexpr size_t kMebibyte = size_t{1} << 20;

struct RepositoryOptions {
  std::filesystem::path folder = {};
  size_t max_versions = 8;
  size_t max_bytes = 4096 * kMebibyte;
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

  int threads = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  Seconds max_wait{0.5};
  size_t max_message_bytes = 64 * kMebibyte;
  size_t max_streams = 1024;
  // Zero for no limit.
  Seconds max_connection_age{0};

  Seconds drain_delay{0};
  Seconds drain_timeout{25};

  // The unit of the bounds on memory for requests, at each port and in each queue.
  size_t buffer_bytes() const { return std::max(256 * kMebibyte, 4 * max_message_bytes); }
};

}  // namespace curvegp::server
