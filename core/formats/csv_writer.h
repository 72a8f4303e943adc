// CSV as every command writes it.
#pragma once

#include <cstdio>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "curvegp/core/formats/reader.h"

namespace curvegp {

// Writes each row as it ends. A failed write shows in ferror(out).
//
//   CsvWriter csv(stdout);
//   csv.Header({"id", "mean"});
//   csv.Text(id).Number(mean).EndRow();
class CsvWriter {
 public:
  explicit CsvWriter(std::FILE* out) : out_(out) {}

  void Header(std::initializer_list<std::string_view> names);

  // Text that a spreadsheet would run as a formula gets an apostrophe, which reading removes.
  CsvWriter& Text(std::string_view text);
  // The shortest decimal that reads back as the same double; an empty cell for no value.
  CsvWriter& Number(std::optional<double> number);
  CsvWriter& Empty(size_t cells = 1);
  void EndRow();

 private:
  std::FILE* out_;
  // Each cell is followed by a comma.
  std::string row_;
};

// Writes a clean table: id, the fields, and the union of each curve's positions. Fails before it
// writes anything if a record has failed, or if the curves' stated units disagree.
absl::Status WriteTable(std::span<const Record> records, std::FILE* out);

}  // namespace curvegp
