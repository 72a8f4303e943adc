#pragma once

#include <array>

#include "curvegp/server/dispatcher.h"
#include "google/protobuf/descriptor.h"

namespace curvegp::server {

// Those of the gRPC port.
std::array<const google::protobuf::ServiceDescriptor*, 4> Services();

// Adds the method that describes them. gRPC's own knows nothing of services that are answered as
// bytes, and would give each caller a thread.
void AddReflectionMethod(Dispatcher& dispatcher);

}  // namespace curvegp::server
