// What each remote procedure does.
#pragma once

#include "curvegp/server/dispatcher.h"
#include "curvegp/server/repository.h"

namespace curvegp::server {

// Adds those of curvegp.v1.PredictionService.
void AddPredictionMethods(const Repository& repository, Dispatcher& dispatcher);

// Adds those of the Open Inference Protocol, apart from its health checks.
void AddInferenceMethods(const Repository& repository, Dispatcher& dispatcher);

}  // namespace curvegp::server
