#include "curvegp/core/formats/row_reader.h"

#include <algorithm>
#include <array>
#include <utility>

#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/limits.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

bool IsSeparator(char c, char separator) {
  return separator == kBlanks ? IsBlank(c) : c == separator;
}

std::string_view SkipPadding(std::string_view text, char separator) {
  const auto is_padding = [&](char c) { return IsBlank(c) && !IsSeparator(c, separator); };
  return {std::ranges::find_if_not(text, is_padding), text.end()};
}

// Moves a quoted cell, which may run on over the following lines, from `line` to the row's text. A
// quotation mark within it should be doubled, but is also kept where it cannot be the cell's end.
absl::Status TakeQuoted(std::string_view& line, LineReader& lines, char separator, Row& row) {
  for (line.remove_prefix(1);;) {
    const auto quote = std::ranges::find(line, '"');
    row.text.insert(row.text.end(), line.begin(), quote);
    if (quote == line.end()) {
      row.text.push_back('\n');
      CURVEGP_ASSIGN_OR_RETURN(const bool more, lines.Next(line));
      if (more && row.text.size() <= kMaxRowBytes) continue;
      return InvalidArgument("{}, row {}: a quotation mark opens a cell and none closes it",
                             lines.name(), row.number);
    }
    line = {quote + 1, line.end()};
    const std::string_view rest = SkipPadding(line, separator);
    if (rest.empty() || IsSeparator(rest.front(), separator)) return absl::OkStatus();
    row.text.push_back('"');
    if (line.starts_with('"')) line.remove_prefix(1);
  }
}

absl::Status SplitQuoted(std::string_view line, LineReader& lines, char separator, Row& row) {
  row.text.clear();
  std::vector<size_t> ends;
  while (ends.size() <= kMaxPoints) {
    line = SkipPadding(line, separator);
    if (line.starts_with('"')) CURVEGP_RETURN_IF_ERROR(TakeQuoted(line, lines, separator, row));
    const auto end = std::ranges::find_if(line, [&](char c) { return IsSeparator(c, separator); });
    row.text.insert(row.text.end(), line.begin(), end);
    ends.push_back(row.text.size());
    if (end == line.end()) break;
    line = {end + 1, line.end()};
  }
  row.cells.clear();
  size_t start = 0;
  for (const size_t end : ends) {
    const std::string_view cell = Trim({row.text.data() + start, end - start});
    if (separator != kBlanks || !cell.empty()) row.cells.push_back(cell);
    start = end;
  }
  return absl::OkStatus();
}

void SplitAtBlanks(std::string_view line, std::vector<std::string_view>& cells) {
  for (line = Trim(line); !line.empty() && cells.size() <= kMaxPoints;) {
    const auto end = std::ranges::find_if(line, IsBlank);
    cells.emplace_back(line.begin(), end);
    line = Trim({end, line.end()});
  }
}

}  // namespace

size_t Row::Filled() const { return cells.size() - std::ranges::count(cells, std::string_view()); }

void SplitCells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  if (separator == kBlanks) return SplitAtBlanks(line, cells);
  // Separators are listed a stretch at a time, without a branch: their places are unpredictable.
  std::array<const char*, 256> ends;
  const char* start = line.data();
  for (size_t at = 0; at < line.size() && cells.size() <= kMaxPoints; at += ends.size()) {
    size_t count = 0;
#pragma GCC unroll 4
    for (const char& c : line.substr(at, ends.size())) {
      ends[count] = &c;
      count += c == separator ? 1 : 0;
    }
    for (const char* end : std::span(ends).first(count)) {
      const std::string_view cell = Trim({std::exchange(start, end + 1), end});
      cells.emplace_back(cell.data(), cell.size());
    }
  }
  cells.push_back(Trim({start, line.data() + line.size()}));
  cells.resize(std::min(cells.size(), kMaxPoints + 1));
}

absl::StatusOr<bool> ReadRow(LineReader& lines, char separator, Row& row) {
  do {
    std::string_view line;
    CURVEGP_ASSIGN_OR_RETURN(const bool more, lines.Next(line));
    if (!more) return false;
    row.number = lines.line_number();
    // The bulk of any table has no quotes, and then splits several times faster.
    if (line.find('"') == std::string_view::npos) {
      row.text.assign(line.begin(), line.end());
      SplitCells({row.text.data(), row.text.size()}, separator, row.cells);
    } else {
      CURVEGP_RETURN_IF_ERROR(SplitQuoted(line, lines, separator, row));
    }
  } while (std::ranges::all_of(row.cells, &std::string_view::empty));
  if (row.cells.size() <= kMaxPoints) return true;
  return InvalidArgument("{}, row {}: it has more than the limit of {} columns", lines.name(),
                         row.number, kMaxPoints);
}

}  // namespace curvegp
