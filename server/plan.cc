#include "curvegp/server/plan.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "curvegp/core/cgroup.h"

namespace curvegp::server {
namespace {

// The program itself, and the buffers of its threads.
constexpr size_t kOwnBytes = 96 * kMebibyte;
constexpr size_t kConnectionBytes = 48 * 1024;
constexpr size_t kMostHttpConnections = 512;

}  // namespace

Plan Plan::For(const ServerOptions& options) {
  const size_t machine = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  rlimit descriptors = {};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  return For(options,
             std::min({options.max_memory_bytes, machine, CgroupMemoryLimit().value_or(machine)}),
             descriptors.rlim_cur);
}

Plan Plan::For(const ServerOptions& options, size_t memory, size_t descriptors) {
  const size_t stated = options.repository.max_bytes;
  const size_t models = stated == kUnstated ? memory / 5 : std::min(stated, memory / 4 * 3);
  const size_t left = memory - models;
  // A waiting request counts both at its port and in its queue, which leaves some room for freed
  // memory that the allocator has yet to return.
  const size_t percent = (left - std::min(kOwnBytes, left / 2)) / 100;

  const size_t http_connections = std::min(kMostHttpConnections, descriptors / 5);
  const size_t spare = http_connections / 8;
  const size_t kept_from_grpc =
      http_connections + spare + 32 + 4 * static_cast<size_t>(options.threads);
  const size_t grpc_descriptors = std::min(descriptors - std::min(kept_from_grpc, descriptors / 2),
                                           kept_from_grpc + 4 * percent / kConnectionBytes);
  return {.memory = memory,
          .models = models,
          .grpc_buffers = 20 * percent,
          .http_bodies = 6 * percent,
          .inline_answers = 2 * percent,
          .quick = {.requests = 2 * percent, .work = 4 * percent},
          .bulk = {.requests = 8 * percent, .work = 52 * percent},
          .message_bytes = std::min(options.max_message_bytes, 3 * percent),
          .http_connections = http_connections,
          .spare_http_connections = spare,
          .grpc_descriptors = static_cast<int>(grpc_descriptors)};
}

}  // namespace curvegp::server
