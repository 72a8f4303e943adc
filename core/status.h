// Making and passing on errors. A message names the file, row, column or field, and what to do.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "fmt/format.h"

namespace curvegp {

template <typename... Args>
absl::Status Error(absl::StatusCode code, fmt::format_string<Args...> message, Args&&... args) {
  return {code, fmt::format(message, std::forward<Args>(args)...)};
}

template <typename... Args>
absl::Status InvalidArgument(fmt::format_string<Args...> message, Args&&... args) {
  return Error(absl::StatusCode::kInvalidArgument, message, std::forward<Args>(args)...);
}

// Debian's Abseil has a string_view of its own, which neither fmt nor the standard library takes.
inline std::string_view Message(const absl::Status& status) {
  return {status.message().data(), status.message().size()};
}

// The same error, with "`place`: " before its message. OK stays OK.
inline absl::Status Within(std::string_view place, const absl::Status& status) {
  return status.ok() ? status : Error(status.code(), "{}: {}", place, Message(status));
}

}  // namespace curvegp

#define CURVEGP_RETURN_IF_ERROR(expression)                     \
  do {                                                          \
    if (absl::Status outcome_ = (expression); !outcome_.ok()) { \
      return outcome_;                                          \
    }                                                           \
  } while (false)

#define CURVEGP_ASSIGN_OR_RETURN(destination, ...) \
  CURVEGP_ASSIGN_VIA(CURVEGP_JOIN(outcome_, __LINE__), destination, __VA_ARGS__)

#define CURVEGP_ASSIGN_VIA(outcome, destination, ...) \
  auto outcome = (__VA_ARGS__);                       \
  if (!outcome.ok()) return outcome.status();         \
  destination = *std::move(outcome)
#define CURVEGP_JOIN(left, right) CURVEGP_PASTE(left, right)
#define CURVEGP_PASTE(left, right) left##right
