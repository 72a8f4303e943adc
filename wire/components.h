// The one path to principal components: the server and the command line both come through here.
#pragma once

#include "absl/status/status.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/v1/components.pb.h"

namespace curvegp::wire {

// The most bytes that answering takes.
size_t ComponentsMemory(const v1::ComponentsRequest& request);

absl::Status Components(const v1::ComponentsRequest& request, v1::ComponentsResponse& response,
                        const Cancelled& cancelled = {});

}  // namespace curvegp::wire
