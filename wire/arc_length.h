// The one path to an arc length: the server and the command line both come through here.
#pragma once

#include "absl/status/status.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/v1/arc_length.pb.h"

namespace curvegp::wire {

// The most bytes that answering takes.
size_t ArcLengthMemory(const v1::ArcLengthRequest& request);

absl::Status ArcLength(const v1::ArcLengthRequest& request, v1::ArcLengthResponse& response,
                       const Cancelled& cancelled = {});

}  // namespace curvegp::wire
