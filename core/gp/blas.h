#pragma once

#include <string>

#include "absl/status/status.h"

namespace curvegp {

// Call once at the start of a program. Keeps OpenBLAS to one thread, because curvegp spreads whole
// fits and calls over the cores itself, and checks one factorisation, because an old OpenBLAS can
// misjudge a new processor and compute nonsense.
absl::Status PrepareBlas();

// The name of the OpenBLAS kernel in use, such as "Haswell".
std::string BlasKernelName();

}  // namespace curvegp
