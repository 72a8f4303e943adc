// Finds a table's separator: the one that leaves most of its text in cells that parse as numbers.
#include <algorithm>
#include <string>
#include <tuple>

#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/numbers.h"
#include "curvegp/core/formats/row_reader.h"

namespace curvegp {
namespace {

constexpr size_t kSampleLines = 24;
constexpr size_t kSampleBytesPerLine = 4096;

struct SeparatorScore {
  char separator;
  size_t number_bytes = 0;
  size_t numbers = 0;
  size_t split_lines = 0;
};

bool ScoresLower(const SeparatorScore& a, const SeparatorScore& b) {
  return std::tie(a.number_bytes, a.split_lines) < std::tie(b.number_bytes, b.split_lines);
}

// The start of `line` without its quotation marks, and with any separator inside them masked.
std::string Unquoted(std::string_view line) {
  std::string text;
  bool inside = false;
  for (const char c : line.substr(0, kSampleBytesPerLine)) {
    if (c == '"') {
      inside = !inside;
    } else if (inside && (c == ',' || c == ';' || c == '\t' || c == ' ')) {
      text.push_back(c == ',' ? '.' : '_');
    } else {
      text.push_back(c);
    }
  }
  return text;
}

SeparatorScore ScoreSeparator(std::span<const std::string> lines, char separator) {
  SeparatorScore score{separator};
  std::vector<std::string_view> cells;
  for (const std::string& line : lines) {
    SplitCells(line, separator, cells);
    if (cells.size() < 2) continue;
    ++score.split_lines;
    for (const std::string_view cell : cells) {
      if (cell.starts_with(',') || cell.ends_with(',') || !ParseDecimal(cell)) continue;
      ++score.numbers;
      score.number_bytes += cell.size();
    }
  }
  return score;
}

}  // namespace

char FindSeparator(std::span<const std::string_view> lines) {
  // Only the later half of the lines is sampled, because it is past any title.
  std::vector<std::string> sample;
  const size_t step = 1 + lines.size() / 2 / kSampleLines;
  for (size_t i = lines.size() / 2; i < lines.size(); i += step) {
    sample.push_back(Unquoted(lines[i]));
  }
  const SeparatorScore best = std::max(
      {ScoreSeparator(sample, ','), ScoreSeparator(sample, ';'), ScoreSeparator(sample, '\t')},
      ScoresLower);
  // Names have spaces in them, so blanks must do better than a real separator to count.
  const SeparatorScore blanks = ScoreSeparator(sample, kBlanks);
  const bool rivalled = 2 * best.split_lines >= sample.size();
  const bool beats_comma = best.separator == ',' && blanks.numbers >= 2 * best.split_lines;
  return blanks.number_bytes > best.number_bytes && (!rivalled || beats_comma) ? kBlanks
                                                                               : best.separator;
}

}  // namespace curvegp
