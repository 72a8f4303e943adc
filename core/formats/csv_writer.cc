#include "curvegp/core/formats/csv_writer.h"

#include <algorithm>

#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/numbers.h"
#include "fmt/compile.h"

namespace curvegp {

void CsvWriter::Header(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) Text(name);
  EndRow();
}

CsvWriter& CsvWriter::Text(std::string_view text) {
  // Some spreadsheets split at semicolons and tabs, which would start a new cell within the text.
  const bool quoted = std::ranges::any_of(text, [](char c) {
    return c == ',' || c == ';' || c == '\t' || c == '"' || c == '\r' || c == '\n';
  });
  if (quoted) row_ += '"';
  if (double number = 0; LooksLikeFormula(text) && !NumberStyle::ParsePlain(text, '.', number)) {
    row_ += '\'';
  }
  if (quoted) {
    for (const char c : text) row_.append(c == '"' ? 2 : 1, c);
    row_ += '"';
  } else {
    row_ += text;
  }
  return Empty();
}

CsvWriter& CsvWriter::Number(std::optional<double> number) {
  if (number) {
    char digits[32];
    row_.append(digits, fmt::format_to(digits, FMT_COMPILE("{}"), *number) - digits);
  }
  row_ += ',';
  return *this;
}

CsvWriter& CsvWriter::Empty(size_t cells) {
  row_.append(cells, ',');
  return *this;
}

void CsvWriter::EndRow() {
  if (!row_.empty()) row_.pop_back();
  row_ += '\n';
  std::fwrite(row_.data(), 1, row_.size(), out_);
  row_.clear();
}

}  // namespace curvegp
