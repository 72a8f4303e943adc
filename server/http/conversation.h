#pragma once

#include <atomic>

#include "curvegp/server/backend.h"
#include "curvegp/server/http/messages.h"

namespace curvegp::server {

// What the connections of the HTTP port share.
struct HttpPort {
  Backend backend;
  HttpHandler handler;
  // Of all the requests' bodies in memory.
  MemoryBudget bodies{backend.plan.http_bodies};
  std::atomic<bool> stopping = false;
};

// Reads requests from `socket` and answers them, until either side has had enough. A `crowded`
// connection gets a single answer: a refusal, unless it asks about health.
void Converse(HttpPort& port, int socket, bool crowded);

}  // namespace curvegp::server
