// How many threads parallel work may use.
#pragma once

#include <functional>

#include "absl/status/status.h"

namespace curvegp {

// The processors that this process may keep busy: the least of its affinity mask, its cgroup's
// quota, and any limit that the program has set on oneTBB. An `asked` number above 0 is one more
// limit.
int UsableThreads(int asked = 0);

// Calls `work`, whose parallel loops then share UsableThreads(asked), the calling one included.
// Running out of memory on any of them becomes ResourceExhausted.
absl::Status WithThreads(int asked, const std::function<absl::Status()>& work);

}  // namespace curvegp
