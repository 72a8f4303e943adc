#pragma once

#include <functional>

#include "curvegp/server/dispatcher.h"
#include "curvegp/server/repository.h"

namespace curvegp::server {

// Adds the health checks of gRPC and of the Open Inference Protocol. None needs credentials.
void AddHealthMethods(const Repository& repository, const std::function<bool()>& ready,
                      Dispatcher& dispatcher);

}  // namespace curvegp::server
