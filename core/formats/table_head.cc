#include "curvegp/core/formats/table_head.h"

#include <algorithm>
#include <vector>

#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/labels.h"
#include "curvegp/core/formats/spacing.h"

namespace curvegp {
namespace {

// In a table of up to this many columns, a note such as "Operator,Smith" is wide enough to be
// mistaken for the header.
constexpr size_t kNarrow = 3;

bool IsNumber(std::string_view cell) { return ParseDecimal(cell).has_value(); }

// What the rows of data look like, judged by the later half of the rows.
struct DataRowShape {
  size_t filled = 0;
  size_t first_number_column = 0;
  bool has_numbers = false;

  explicit DataRowShape(std::span<const Row> rows) {
    rows = rows.subspan(rows.size() / 2);
    std::vector<std::pair<size_t, size_t>> shapes;
    for (const Row& row : rows) {
      const auto number = std::ranges::find_if(row.cells, IsNumber);
      if (number != row.cells.end()) shapes.emplace_back(row.Filled(), number - row.cells.begin());
    }
    has_numbers = !shapes.empty();
    if (!has_numbers) shapes.emplace_back(rows.front().Filled(), 0);
    const auto middle = shapes.begin() + std::ssize(shapes) / 2;
    std::ranges::nth_element(shapes, middle);
    filled = middle->first;
    std::ranges::nth_element(shapes, middle, {}, &std::pair<size_t, size_t>::second);
    first_number_column = middle->second;
  }

  bool Resembles(const Row& row) const {
    return 2 * row.Filled() > filled && IsNumber(row[first_number_column]);
  }

  // A header may leave a few columns unnamed.
  bool CouldBeNamedBy(const Row& row) const {
    const size_t names = row.Filled() + (row[0].empty() ? 1 : 0);
    return 4 * names >= 3 * filled;
  }
};

bool IsUnitsRow(const Row& row) {
  const auto is_unit = [](std::string_view cell) {
    return cell.starts_with('(') || cell.starts_with('[') || cell.starts_with('%') ||
           cell.starts_with("\u00b0") ||
           IsOneOf(Keyword(cell), {"", "au", "unit", "units", "deg"}) ||
           (SplitUnit(cell).unit.empty() && !UnitOf(cell).empty());
  };
  // "Wavelength (nm),Abs" is a header, though "Abs" is a unit.
  if (std::ranges::any_of(row.cells, IsNumber) || !SplitUnit(row[0]).unit.empty()) return false;
  const size_t blanks = row.cells.size() - row.Filled();
  return 2 * (std::ranges::count_if(row.cells, is_unit) - blanks) > row.Filled();
}

bool NamesIdOrAxis(const Row& row) {
  return FindIdColumn(row.cells) || IsAxisLabel(row[0]) || row[0].empty();
}

// Whether the first of `rows` is data: all numbers or, if damaged, still in step with those below.
bool StartsWithData(std::span<const Row> rows) {
  std::vector<double> side;
  for (const Row& row : rows.first(std::min<size_t>(rows.size(), 5))) {
    const std::optional<double> number = ParseDecimal(row[0]);
    if (!number) break;
    side.push_back(*number);
  }
  const auto is_value = [](std::string_view cell) { return IsMissing(cell) || IsNumber(cell); };
  return (!side.empty() && std::ranges::all_of(rows[0].cells, is_value)) ||
         (side.size() > 2 && IsGridLike(side));
}

// Whether `row` is a sample with empty cells, below a row that gives every column's position.
bool IsSparseSampleRow(const Row& row, const Row& above) {
  const auto is_position = [](std::string_view cell) {
    return ParsePositionLabel(cell, {}).has_value();
  };
  const size_t positions = std::ranges::count_if(above.cells, is_position);
  return positions > kNarrow && 2 * positions > above.Filled() && row.Filled() < above.Filled() &&
         std::ranges::any_of(row.cells, IsNumber);
}

// The header among the rows up to `data`, the first that resembles the body.
std::optional<size_t> FindHeader(std::span<const Row> rows, const DataRowShape& body, size_t data) {
  std::vector<size_t> candidates;
  for (size_t i = 0; i < data; ++i) {
    const bool units = !candidates.empty() && candidates.back() + 1 == i && IsUnitsRow(rows[i]);
    const bool named = rows[i].Filled() > kNarrow && FindIdColumn(rows[i].cells);
    if (!named && !candidates.empty() && IsSparseSampleRow(rows[i], rows[candidates.back()]))
      continue;
    if (!units && (named || body.CouldBeNamedBy(rows[i]))) candidates.push_back(i);
  }
  if (body.filled <= kNarrow) std::ranges::reverse(candidates);
  for (const size_t i : candidates) {
    if (NamesIdOrAxis(rows[i])) return i;
  }
  // A header of positions resembles the body, and so may a note such as "Batch,7".
  for (size_t i = data; i < std::min(rows.size(), data + 8); ++i) {
    if (i > data && !candidates.empty()) break;
    const std::optional<size_t> id = FindIdColumn(rows[i].cells);
    if (id && body.CouldBeNamedBy(rows[i]) &&
        (candidates.empty() || Keyword(rows[i][*id]) == "id")) {
      return i;
    }
  }
  if (!candidates.empty()) return candidates.front();
  if (data == rows.size()) return 0;
  return StartsWithData(rows.subspan(data)) ? std::nullopt : std::optional(data);
}

}  // namespace

TableHead FindTableHead(std::span<const Row> rows) {
  const DataRowShape body(rows);
  const size_t data =
      std::ranges::find_if(rows, [&](const Row& row) { return body.Resembles(row); }) -
      rows.begin();
  TableHead head{.header = FindHeader(rows, body, data), .units = std::nullopt, .first_data = data};
  if (!head.header) return head;
  head.first_data = *head.header + 1;
  if (body.has_numbers && head.first_data < rows.size() && IsUnitsRow(rows[head.first_data])) {
    head.units = head.first_data++;
  }
  return head;
}

}  // namespace curvegp
