// Where a table begins, among the titles and notes that people put above it.
#pragma once

#include <optional>
#include <span>

#include "curvegp/core/formats/row_reader.h"

namespace curvegp {

// Indices into the rows searched.
struct TableHead {
  // Absent when the table is bare numbers.
  std::optional<size_t> header;
  std::optional<size_t> units;
  size_t first_data = 0;
};

// `rows` are the first of a file, and there is at least one.
TableHead FindTableHead(std::span<const Row> rows);

}  // namespace curvegp
