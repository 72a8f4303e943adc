// Tells from a table's first rows which way its curves run.
#include <algorithm>
#include <cmath>

#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/formats.h"
#include "curvegp/core/formats/labels.h"
#include "curvegp/core/formats/schema.h"
#include "curvegp/core/formats/spacing.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// Fewer ids than this may be evenly spaced by chance.
constexpr size_t kConvincingRun = 8;
// The shortest plausible wavelength, in nanometres. Wavenumbers start higher still.
constexpr double kLeastWavelength = 180;

enum class Layout { kSampleRows, kSampleColumns, kImpedanceRows };

// The cells along one edge of a table, seen as the positions of a curve.
struct Edge {
  std::vector<double> positions;
  size_t cells = 0;
  // The number of positions that carry a curve's name or a unit, and so cannot be ids.
  size_t marked = 0;
  // Whether names such as "fat" come before the first position.
  bool led_by_names = false;

  void Add(std::string_view cell, NumberStyle style) {
    const std::optional<PositionLabel> label = ParsePositionLabel(cell, style);
    ++cells;
    if (!label || !(label->prefix.empty() || label->prefix == "x")) return;
    if (positions.empty()) led_by_names = cells > 1;
    positions.push_back(label->position);
    marked += label->curve.empty() && label->unit.empty() ? 0 : 1;
  }

  bool Mostly(size_t count) const { return count > 1 && 2 * count >= cells; }
};

bool AreWhole(std::span<const double> numbers) {
  return std::ranges::all_of(numbers, [](double x) { return x == std::floor(x); });
}

bool SpansDecades(std::span<const double> numbers) {
  const auto [least, most] = std::ranges::minmax(numbers);
  return IsLogarithmic(numbers) && most >= 100 * least;
}

Edge ColumnEdge(const Table& table, size_t column) {
  Edge edge;
  for (const Row& row : table.lookahead()) edge.Add(row[column], table.style());
  return edge;
}

Edge RowEdge(std::span<const std::string_view> cells, NumberStyle style) {
  Edge edge;
  for (const std::string_view cell : cells) {
    if (!cell.empty()) edge.Add(cell, style);
  }
  return edge;
}

absl::StatusOr<Layout> LayoutOfBareNumbers(Table& table) {
  const Edge top = RowEdge(table.lookahead().front().cells, table.style());
  const Edge side = ColumnEdge(table, 0);
  if (top.cells == 2) return Layout::kSampleColumns;
  // Sparse samples leave most of the side empty, and a few values can fall in line by chance.
  const bool side_filled = side.Mostly(side.positions.size());
  const bool axis_down_side =
      side_filled && IsMonotonic(side.positions) && !IsCounting(side.positions);
  if (IsGridLike(top.positions) && !IsLogarithmic(top.positions) &&
      (side.cells < 3 || !side_filled ||
       !(top.cells == 3 ? axis_down_side : IsGridLike(side.positions)))) {
    table.PromoteFirstRow();
    return Layout::kSampleRows;
  }
  if (top.cells == 3 && IsLogarithmic(side.positions)) return Layout::kImpedanceRows;
  if (top.cells > 3 && axis_down_side) return Layout::kSampleColumns;
  if (top.cells > 3 && IsGridLike(top.positions) && top.positions.back() > 10 * top.positions[0]) {
    table.PromoteFirstRow();
    return Layout::kSampleRows;
  }
  return InvalidArgument(
      "it has no header, and its numbers could be read in several ways. Add a first row such as "
      "\"id,850,852,...\", \"wavelength,sample1,sample2,...\" or \"freq,re,im\".");
}

// Whether `numbers` are positions and not ids. Every fifth id, as a test set has, is evenly spaced
// too, but starts near zero.
bool UnlikeIds(std::span<const double> numbers) {
  if (!IsGridLike(numbers)) return false;
  if (!AreWhole(numbers)) return true;
  const double step = numbers[1] - numbers[0];
  const auto uneven = [&](double a, double b) { return b - a != step; };
  return step != 1 && std::ranges::adjacent_find(numbers, uneven) == numbers.end() &&
         std::ranges::min(numbers) >= std::max(kLeastWavelength, 20 * step);
}

// Whether the positions run down the first column although the header could also be positions, as
// it can when the samples are numbered.
bool PositionsRunDownSide(const Table& table, const Edge& side) {
  if (side.Mostly(side.marked)) return true;
  if (!side.Mostly(side.positions.size()) || !IsMonotonic(side.positions)) return false;
  const Edge top = RowEdge(table.header(), table.style());
  const bool numbered_samples = IsConsecutive(top.positions);
  if (IsAxisLabel(table.header()[0])) return numbered_samples || !IsCounting(side.positions);
  const bool has_fields = !top.positions.empty() && top.cells > top.positions.size() + 1;
  if (top.marked > 0 || has_fields || !AreWhole(top.positions)) return false;
  if (side.led_by_names) return numbered_samples && IsGridLike(side.positions);
  if (top.positions.empty() && !FindIdColumn(table.header())) {
    return UnlikeIds(side.positions) || side.positions[0] >= kLeastWavelength;
  }
  if (side.cells < kConvincingRun || !UnlikeIds(side.positions)) return false;
  // Whole numbers under "id" are ids, however they are spaced.
  return !AreWhole(side.positions) || (numbered_samples && Keyword(table.header()[0]) != "id");
}

absl::StatusOr<Layout> LayoutWithoutPositionsOnTop(const Table& table) {
  const std::span<const std::string_view> header = table.header();
  const size_t axis = std::ranges::find_if(header, IsAxisLabel) - header.begin();
  const Edge side = ColumnEdge(table, axis < header.size() ? axis : 0);
  const std::optional<size_t> id = FindIdColumn(header);
  if (side.Mostly(side.marked)) return Layout::kSampleColumns;
  if (side.Mostly(side.positions.size())) {
    const bool named_axis = axis < header.size();
    if (named_axis && id && FindRepeat(side.positions)) {
      return InvalidArgument(
          "it has a row per sample and position. Pivot it to a row or a column per sample.");
    }
    if (header.size() == 3 && !id && SpansDecades(side.positions)) {
      return InvalidArgument(
          "it looks like impedance, but its columns {} are not known. Name them \"freq,re,im\" or "
          "\"freq,re,-im\".",
          ListNames(header));
    }
    const bool like_ids = id && !side.led_by_names && !UnlikeIds(side.positions);
    if (named_axis || (!like_ids && (header.size() == 2 || IsMonotonic(side.positions)))) {
      return Layout::kSampleColumns;
    }
  }
  return Error(id ? absl::StatusCode::kFailedPrecondition : absl::StatusCode::kInvalidArgument,
               "it has no curves: its columns are {}. Head a curve's columns with their positions "
               "(850, 852, ... or re@1000, ...), or head a column of positions \"wavelength\".",
               ListNames(header));
}

absl::StatusOr<Layout> LayoutOf(Table& table) {
  if (table.header().empty()) return LayoutOfBareNumbers(table);
  const absl::StatusOr<Schema> schema = Schema::Of(table.header(), table.style());
  // One number is no curve, and may be the last of the notes above two bare columns.
  if (schema.ok() && (schema->curves.empty() ||
                      (table.header().size() == 2 && schema->curves[0].grid.size() == 1))) {
    return NamesImpedance(table.header()) ? Layout::kImpedanceRows
                                          : LayoutWithoutPositionsOnTop(table);
  }
  return PositionsRunDownSide(table, ColumnEdge(table, 0)) ? Layout::kSampleColumns
                                                           : Layout::kSampleRows;
}

}  // namespace

absl::Status ReadAnyLayout(Table& table, bool number_rows, const RecordSink& sink) {
  const absl::StatusOr<Layout> layout = LayoutOf(table);
  CURVEGP_RETURN_IF_ERROR(Within(table.name(), layout.status()));
  if (*layout == Layout::kSampleRows) return ReadSampleRows(table, number_rows, sink);
  if (*layout == Layout::kSampleColumns) return ReadSampleColumns(table, sink);
  return ReadImpedanceRows(table, sink);
}

}  // namespace curvegp
