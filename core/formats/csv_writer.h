// CSV as every command writes it.
#pragma once

#include <cstdio>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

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

}  // namespace curvegp
