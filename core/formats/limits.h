// Input past these limits is refused. docs/files.md states them.
#pragma once

#include <cstddef>

#include "curvegp/core/status.h"

namespace curvegp {

// The longest line, or quoted cell that runs over several lines.
inline constexpr size_t kMaxRowBytes = size_t{32} << 20;
// The most columns in a table, and the most points in one curve.
inline constexpr size_t kMaxPoints = 1'000'000;
// The most values in a file that must be held in memory whole, as every layout must but a table
// with a row per sample.
inline constexpr size_t kMaxHeldValues = 50'000'000;
// A cell of text counts as this many values towards kMaxHeldValues.
inline constexpr size_t kValuesPerText = 8;
// A table's header is looked for in this many lines.
inline constexpr size_t kHeadLines = 400;

inline absl::Status CheckHeldValues(size_t count) {
  if (count <= kMaxHeldValues) return absl::OkStatus();
  return InvalidArgument(
      "it has more than the limit of {} values. Split it, or write it with a row per sample.",
      kMaxHeldValues);
}

}  // namespace curvegp
