// Delimited text as rows of cells.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/formats/line_reader.h"

namespace curvegp {

// As a separator: any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

struct Row {
  Row() = default;
  Row(Row&&) = default;
  Row& operator=(Row&&) = default;

  // The cell in `column`, or an empty one past the end of the row.
  std::string_view operator[](size_t column) const {
    return column < cells.size() ? cells[column] : std::string_view();
  }
  size_t Filled() const;

  // The line that it starts on, from 1.
  size_t number = 0;
  // Trimmed and unquoted. They point into `text`.
  std::vector<std::string_view> cells;
  std::vector<char> text;
};

// Splits `line`, in which quotes mean nothing, into trimmed cells: at most one past kMaxPoints.
void SplitCells(std::string_view line, char separator, std::vector<std::string_view>& cells);

// The separator of a table of which `lines` are the first: tab, semicolon, comma or kBlanks.
char FindSeparator(std::span<const std::string_view> lines);

// Reads the next row that has a filled cell, reusing `row`'s memory. False at the end.
absl::StatusOr<bool> ReadRow(LineReader& lines, char separator, Row& row);

}  // namespace curvegp
