// The text formats of Gamry, BioLogic and ZView: each a header of its own, then rows of numbers.
#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/formats.h"
#include "curvegp/core/formats/limits.h"
#include "curvegp/core/formats/sweeps.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

using Cells = std::vector<std::string_view>;

constexpr size_t kNone = std::string_view::npos;

Cells Split(std::string_view line, char separator) {
  Cells cells;
  SplitCells(line, separator, cells);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

struct Columns {
  // The indices of the columns of frequency, real part and imaginary part.
  std::array<size_t, 3> parts = {};
  double imaginary_sign = 1;
  size_t cycle = kNone;
  // The number of cells in a whole row; 0 until the first row shows it.
  size_t width = 0;
};

absl::StatusOr<Columns> FindColumns(const LineReader& lines, const Cells& names,
                                    const std::array<std::string_view, 3>& wanted) {
  Columns columns;
  for (size_t i = 0; i < wanted.size(); ++i) {
    columns.parts[i] = std::ranges::find(names, wanted[i]) - names.begin();
    if (columns.parts[i] < names.size()) continue;
    return InvalidArgument(
        "{}: there is no column {}, so it is damaged or not an impedance measurement",
        lines.Place(), Quoted(wanted[i]));
  }
  return columns;
}

absl::StatusOr<double> NumberIn(const LineReader& lines, std::string_view cell) {
  if (const std::optional<double> number = ParseDecimal(cell)) return *number;
  return InvalidArgument("{}: {} is not a number; the file is damaged", lines.Place(),
                         Quoted(cell));
}

absl::Status AddPoint(const LineReader& lines, const Cells& cells, Columns& columns,
                      std::vector<ImpedancePoint>& points) {
  if (columns.width == 0)
    columns.width = std::max(cells.size(), std::ranges::max(columns.parts) + 1);
  if (cells.size() != columns.width) {
    return InvalidArgument(
        "{}: it has {} values where {} are due; the file is damaged or cut short", lines.Place(),
        cells.size(), columns.width);
  }
  ImpedancePoint point{.line = lines.line_number()};
  CURVEGP_ASSIGN_OR_RETURN(point.frequency, NumberIn(lines, cells[columns.parts[0]]));
  // Rest and cycling steps have frequency 0, and are skipped.
  if (point.frequency == 0) return absl::OkStatus();
  if (point.frequency < 0) return InvalidArgument("{}: the frequency is negative", lines.Place());
  CURVEGP_ASSIGN_OR_RETURN(point.real, NumberIn(lines, cells[columns.parts[1]]));
  CURVEGP_ASSIGN_OR_RETURN(point.imaginary, NumberIn(lines, cells[columns.parts[2]]));
  point.imaginary *= columns.imaginary_sign;
  if (columns.cycle < cells.size()) {
    CURVEGP_ASSIGN_OR_RETURN(point.cycle, NumberIn(lines, cells[columns.cycle]));
  }
  points.push_back(point);
  return Within(lines.name(), CheckHeldValues(points.size() * kValuesPerPoint));
}

absl::Status Emit(const LineReader& lines, std::span<const ImpedancePoint> points,
                  const RecordSink& sink) {
  const absl::StatusOr<std::vector<Sweep>> sweeps = SplitSweeps(points);
  CURVEGP_RETURN_IF_ERROR(Within(lines.name(), sweeps.status()));
  for (const Sweep sweep : *sweeps) CURVEGP_RETURN_IF_ERROR(sink(SweepRecord(sweep, lines.name())));
  return absl::OkStatus();
}

// Reads rows to the end of the file. `split` turns a line into cells, or refuses it.
template <typename SplitLine>
absl::Status ReadToEnd(LineReader& lines, Columns columns, SplitLine split,
                       const RecordSink& sink) {
  std::vector<ImpedancePoint> points;
  for (std::string_view line;;) {
    CURVEGP_ASSIGN_OR_RETURN(const bool more, lines.NextNonBlank(line));
    if (!more) return Emit(lines, points, sink);
    CURVEGP_ASSIGN_OR_RETURN(const Cells cells, split(line));
    CURVEGP_RETURN_IF_ERROR(AddPoint(lines, cells, columns, points));
  }
}

absl::Status Require(const absl::StatusOr<bool>& found, const LineReader& lines,
                     std::string_view what) {
  if (!found.ok() || *found) return found.status();
  return InvalidArgument("{}: it ends before {}", lines.name(), what);
}

bool OpensGamryTable(std::string_view line) {
  if (!line.starts_with("ZCURVE")) return false;
  const Cells cells = Split(line, kBlanks);
  return cells.size() > 1 && cells[1] == "TABLE";
}

// Leaves in `line` the line that ends the table, if there is one.
absl::Status ReadGamryTable(LineReader& lines, std::string_view& line, const RecordSink& sink) {
  CURVEGP_RETURN_IF_ERROR(Require(lines.NextNonBlank(line), lines, "the names of its columns"));
  const Cells names = Split(line, kBlanks);
  CURVEGP_ASSIGN_OR_RETURN(Columns columns, FindColumns(lines, names, {"Freq", "Zreal", "Zimag"}));
  columns.width = names.size();
  std::vector<ImpedancePoint> points;
  for (;;) {
    CURVEGP_ASSIGN_OR_RETURN(const bool more, lines.NextNonBlank(line));
    if (!more) line = {};
    // Keywords are in capitals. Anything else is a row, whole or not.
    if (!more || (line.size() > 2 && std::ranges::all_of(line.substr(0, 3), absl::ascii_isupper))) {
      return Emit(lines, points, sink);
    }
    const bool units = points.empty() && Trim(line).starts_with('#');
    if (!units) CURVEGP_RETURN_IF_ERROR(AddPoint(lines, Split(line, kBlanks), columns, points));
  }
}

}  // namespace

absl::Status ReadGamry(LineReader& lines, const RecordSink& sink) {
  std::string_view line;
  CURVEGP_ASSIGN_OR_RETURN(bool found, lines.SkipTo(OpensGamryTable, line));
  if (!found) {
    return InvalidArgument(
        "{}: it has no impedance table (ZCURVE), so it is cut short or another kind of experiment",
        lines.name());
  }
  while (found) {
    CURVEGP_RETURN_IF_ERROR(ReadGamryTable(lines, line, sink));
    if (OpensGamryTable(line)) continue;
    CURVEGP_ASSIGN_OR_RETURN(found, lines.SkipTo(OpensGamryTable, line));
  }
  return absl::OkStatus();
}

absl::Status ReadBioLogic(LineReader& lines, const RecordSink& sink) {
  // The header states its own length, but that is wrong once anyone has edited it.
  const auto names_columns = [](std::string_view line) {
    return line.find("Re(Z)/Ohm") != kNone && line.find('\t') != kNone;
  };
  std::string_view line;
  CURVEGP_ASSIGN_OR_RETURN(const bool found, lines.SkipTo(names_columns, line));
  if (!found) {
    return InvalidArgument(
        "{}: it has no column \"Re(Z)/Ohm\", so it is cut short or another kind of experiment",
        lines.name());
  }
  const Cells names = Split(line, '\t');
  const bool true_sign = std::ranges::count(names, "Im(Z)/Ohm") > 0;
  CURVEGP_ASSIGN_OR_RETURN(
      Columns columns,
      FindColumns(lines, names, {"freq/Hz", "Re(Z)/Ohm", true_sign ? "Im(Z)/Ohm" : "-Im(Z)/Ohm"}));
  columns.imaginary_sign = true_sign ? 1 : -1;
  columns.cycle = std::ranges::find(names, "cycle number") - names.begin();
  const auto split = [&, named = names.size()](std::string_view row) -> absl::StatusOr<Cells> {
    Cells cells = Split(row, '\t');
    if (cells.size() <= named) return cells;
    return InvalidArgument("{}: it has more values than there are names of columns", lines.Place());
  };
  return ReadToEnd(lines, columns, split, sink);
}

absl::Status ReadZView(LineReader& lines, const RecordSink& sink) {
  // The columns are frequency, amplitude, bias, time, Z', Z'', GD, error and range.
  constexpr size_t kWidth = 9;
  std::string_view line;
  CURVEGP_RETURN_IF_ERROR(Require(lines.NextNonBlank(line), lines, "its header"));
  const bool has_comments = Trim(line).starts_with("ZPLOT2");
  const auto ends_header = [&](std::string_view text) {
    return has_comments ? Trim(text) == "End Comments"
                        : text.find("Freq") != kNone && text.find("Z'") != kNone;
  };
  CURVEGP_RETURN_IF_ERROR(Require(lines.SkipTo(ends_header, line), lines, "its measurements"));
  const auto split = [&](std::string_view row) -> absl::StatusOr<Cells> {
    const size_t mark = row.find_first_of("\t;");
    Cells cells = Split(row, mark != kNone ? row[mark] : row.find(',') != kNone ? ',' : kBlanks);
    if (mark != kNone || cells.size() <= kWidth) return cells;
    return InvalidArgument("{}: it has more than {} values. Export it with decimal points.",
                           lines.Place(), kWidth);
  };
  return ReadToEnd(lines, {.parts = {0, 4, 5}}, split, sink);
}

}  // namespace curvegp
