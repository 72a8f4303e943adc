// Files that users bring but that are not text, each with what to export instead.
#pragma once

#include <string_view>

#include "absl/status/status.h"

namespace curvegp {

// Refuses a file whose first `bytes` are the signature of a workbook, archive or instrument file.
absl::Status CheckSignature(std::string_view bytes);

// Refuses a file whose first decoded `text` is full of control characters.
absl::Status CheckIsText(std::string_view text);

}  // namespace curvegp
