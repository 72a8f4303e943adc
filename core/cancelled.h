#pragma once

#include <functional>

#include "absl/status/status.h"

namespace curvegp {

// Polled during long work, from any thread. An empty function never cancels.
using Cancelled = std::function<bool()>;

inline absl::Status CheckCancelled(const Cancelled& cancelled) {
  return cancelled && cancelled() ? absl::CancelledError("the call was cancelled")
                                  : absl::OkStatus();
}

}  // namespace curvegp
