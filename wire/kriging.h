// The one path to a kriging: the server and the command line both come through here.
#pragma once

#include "absl/status/status.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/v1/kriging.pb.h"

namespace curvegp::wire {

// The most bytes that answering takes.
size_t KrigingMemory(const v1::KrigeRequest& request);

absl::Status Krige(const v1::KrigeRequest& request, v1::KrigeResponse& response,
                   const Cancelled& cancelled = {});

}  // namespace curvegp::wire
