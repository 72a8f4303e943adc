#include "curvegp/core/version.h"

namespace curvegp {

std::string_view Version() { return CURVEGP_VERSION; }

}  // namespace curvegp
