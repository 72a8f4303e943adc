// What the HTTP port serves: /metrics, and the Open Inference Protocol under /v2.
#pragma once

#include <functional>
#include <string>

#include "curvegp/server/dispatcher.h"
#include "curvegp/server/http/messages.h"

namespace curvegp::server {

inline constexpr char kReadinessPath[] = "/v2/health/ready";

// Blocks until the answer is ready.
HttpResponse Route(HttpRequest& request, const Dispatcher& dispatcher,
                   const std::function<std::string()>& render_metrics);

}  // namespace curvegp::server
