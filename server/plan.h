// How the server shares out the memory and the file descriptors that it may use.
#pragma once

#include "curvegp/server/options.h"

namespace curvegp::server {

struct Plan {
  struct LaneBytes {
    // Of the requests that wait for a thread or have one.
    size_t requests;
    // Of the work on them, and of their answers until those have been sent.
    size_t work;
  };

  // The one figure. The shares below add up to less.
  size_t memory;
  size_t models;
  size_t grpc_buffers;
  size_t http_bodies;
  size_t inline_answers;
  LaneBytes quick;
  LaneBytes bulk;

  // The largest request, which has to fit the buffers of either port.
  size_t message_bytes;
  size_t http_connections;
  // Beyond those, so that health checks are answered in a crowd.
  size_t spare_http_connections;
  // Linux gives a new connection the lowest descriptor that is free, so its number tells how many
  // are open. gRPC may have those below this one, which leaves the rest to HTTP and to files.
  int grpc_descriptors;

  // Takes the memory of the process's cgroup or machine unless `options` states less, and the
  // process's limit on descriptors.
  static Plan For(const ServerOptions& options);
  static Plan For(const ServerOptions& options, size_t memory, size_t descriptors);
};

// How long a caller may take to receive an answer, whose memory others may be waiting for.
inline Seconds TimeToReceive(size_t bytes) { return Seconds(60 + bytes / kMebibyte); }

}  // namespace curvegp::server
