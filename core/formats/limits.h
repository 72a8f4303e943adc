// Input past these limits is refused. docs/files.md states them.
#pragma once

#include <cstddef>

#include "curvegp/core/status.h"

namespace curvegp {

// A line, or a quoted cell that runs over several.
inline constexpr size_t kMaxRowBytes = size_t{32} << 20;
// The columns of a table, and the points of one curve.
inline constexpr size_t kMaxPoints = 1'000'000;
// The values of a file that must be held whole: any but a table with a row per sample.
inline constexpr size_t kMaxHeldValues = 50'000'000;
// What a cell of text counts for among them.
inline constexpr size_t kValuesPerText = 8;
// The lines in which a table's header is looked for.
inline constexpr size_t kHeadLines = 400;

inline absl::Status CheckHeldValues(size_t count) {
  if (count <= kMaxHeldValues) return absl::OkStatus();
  return InvalidArgument(
      "it has more than the limit of {} values. Split it, or write it with a row per sample.",
      kMaxHeldValues);
}

}  // namespace curvegp
