#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"

namespace curvegp::cli {

// With control characters replaced, so that a name from a file cannot steer the terminal.
inline std::string Printable(std::string_view text) {
  std::string printable(text);
  std::ranges::replace_if(printable, absl::ascii_iscntrl, '?');
  return printable;
}

}  // namespace curvegp::cli
