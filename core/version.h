#pragma once

#include <string_view>

namespace curvegp {

// The release of this library, such as "0.1.0".
std::string_view Version();

}  // namespace curvegp
