#pragma once

#include "curvegp/server/certificates.h"
#include "curvegp/server/dispatcher.h"
#include "curvegp/server/metrics.h"
#include "curvegp/server/options.h"
#include "curvegp/server/plan.h"
#include "curvegp/server/tokens.h"

namespace curvegp::server {

// What stands behind a port. All of it outlives the port.
struct Backend {
  const ServerOptions& options;
  const Plan& plan;
  const Certificates& certificates;
  const Tokens& tokens;
  const Dispatcher& dispatcher;
  Metrics& metrics;
};

}  // namespace curvegp::server
