#include "curvegp/core/formats/row_reader.h"

#include <csv.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/limits.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// Gathers the cells that libcsv finds in one row.
struct QuotedRow {
  std::vector<char>& text;
  std::vector<size_t> ends = {};
  bool complete = false;

  static void AddCell(void* data, size_t size, void* self) {
    auto& row = *static_cast<QuotedRow*>(self);
    row.text.insert(row.text.end(), static_cast<char*>(data), static_cast<char*>(data) + size);
    if (row.ends.size() <= kMaxPoints) row.ends.push_back(row.text.size());
  }
  static void End(int /*terminator*/, void* self) {
    static_cast<QuotedRow*>(self)->complete = true;
  }
};

// A quoted cell may hold separators, and run on over the following lines.
absl::Status SplitQuoted(std::string_view line, LineReader& lines, char separator, Row& row) {
  csv_parser parser;
  csv_init(&parser, CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  csv_set_delim(&parser, separator);
  row.text.clear();
  QuotedRow quoted{row.text};
  for (size_t bytes = line.size();; bytes += line.size() + 1) {
    csv_set_blk_size(&parser, bytes);
    for (const std::string_view part : {line, std::string_view("\n")}) {
      csv_parse(&parser, part.data(), part.size(), QuotedRow::AddCell, QuotedRow::End, &quoted);
    }
    if (quoted.complete) break;
    CURVEGP_ASSIGN_OR_RETURN(const bool more, lines.Next(line));
    if (!more || bytes > kMaxRowBytes) {
      return InvalidArgument("{}, row {}: a quotation mark opens a cell and none closes it",
                             lines.name(), row.number);
    }
  }
  row.cells.clear();
  size_t start = 0;
  for (const size_t end : quoted.ends) {
    const std::string_view cell = Trim({row.text.data() + start, end - start});
    if (separator != kBlanks || !cell.empty()) row.cells.push_back(cell);
    start = end;
  }
  return absl::OkStatus();
}

void SplitAtBlanks(std::string_view line, std::vector<std::string_view>& cells) {
  for (line = Trim(line); !line.empty() && cells.size() <= kMaxPoints;) {
    const auto end = std::ranges::find_if(line, [](unsigned char c) { return c <= ' '; });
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
    // The bulk of any table has no quotes, and splits several times faster without libcsv.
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
