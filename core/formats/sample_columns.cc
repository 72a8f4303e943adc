// Tables with a row per position and a column per sample. A two-column file is the simplest.
#include <algorithm>
#include <limits>

#include "absl/strings/ascii.h"
#include "curvegp/core/curves/units.h"
#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/formats.h"
#include "curvegp/core/formats/labels.h"
#include "curvegp/core/formats/limits.h"
#include "curvegp/core/formats/schema.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

struct SampleColumn {
  size_t column;
  // One per label; NaN where the value is missing.
  std::vector<double> values = {};
  std::vector<Field> fields = {};
};

// A column of positions and the samples on it. Some instruments write one for each sample.
struct Axis {
  size_t column;
  std::vector<SampleColumn> samples = {};
  std::vector<std::string> labels = {};
  // Set once a row of text follows the positions. It is the error to report if more positions come.
  std::string interruption = {};
};

std::string_view Label(const Table& table, size_t column) {
  return column < table.header().size() ? table.header()[column] : std::string_view();
}

// Whether a column holds remarks rather than a sample: it has no number, and it has either words or
// no name.
bool HoldsRemarks(const Table& table, size_t column) {
  bool words = Label(table, column).empty();
  for (const Row& row : table.lookahead()) {
    if (ParseDecimal(row[column])) return false;
    words |= !IsMissing(row[column]);
  }
  return words;
}

std::vector<Axis> FindAxes(const Table& table) {
  const std::span<const std::string_view> header = table.header();
  const size_t width = header.empty() ? table.lookahead().front().cells.size() : header.size();
  const size_t named = std::ranges::find_if(header, IsAxisLabel) - header.begin();
  const size_t first = named < header.size() ? named : 0;
  std::vector<Axis> axes = {{first}};
  // What precedes the positions is an index, unless nothing follows them.
  for (size_t i = first + 1 < width ? first + 1 : 0; i < width; ++i) {
    if (i > first && !Label(table, i).empty() && Label(table, i) == Label(table, first)) {
      axes.push_back({i});
    } else if (i != first && (width == 2 || !HoldsRemarks(table, i))) {
      axes.back().samples.push_back({i});
    }
  }
  return axes;
}

bool IsPosition(std::string_view label, NumberStyle style) {
  if (style.Parse(label)) return true;
  const std::optional<PositionLabel> parsed = ParsePositionLabel(label, style);
  return parsed && (parsed->prefix.empty() || parsed->prefix == "x");
}

// A row that is not a position holds a value of each sample, such as its fat, or is a footer.
absl::Status AddText(const Table& table, const Row& row, Axis& axis) {
  const std::string_view label = row[axis.column];
  if (label.empty()) {
    const auto filled = [&](const SampleColumn& sample) { return !row[sample.column].empty(); };
    if (std::ranges::none_of(axis.samples, filled)) return absl::OkStatus();
    return InvalidArgument("{}: the position is missing", table.Place(row, axis.column));
  }
  if (!axis.labels.empty()) {
    axis.interruption = fmt::format("{}: {} is not a position", table.Place(row), Quoted(label));
    if (absl::ascii_isdigit(label[0])) return InvalidArgument("{}", axis.interruption);
    if (axis.samples.size() == 1) return absl::OkStatus();
  }
  if (row.Filled() == 1) return absl::OkStatus();
  for (SampleColumn& sample : axis.samples) {
    sample.fields.push_back(MakeField(UserText(label), row[sample.column], table.style()));
  }
  return absl::OkStatus();
}

absl::Status AddRow(const Table& table, const Row& row, Axis& axis) {
  if (!IsPosition(row[axis.column], table.style())) return AddText(table, row, axis);
  if (!axis.interruption.empty()) return InvalidArgument("{}", axis.interruption);
  if (axis.labels.size() == kMaxPoints) {
    return InvalidArgument("{}: a curve passes the limit of {} points", table.name(), kMaxPoints);
  }
  axis.labels.emplace_back(row[axis.column]);
  for (SampleColumn& sample : axis.samples) {
    CURVEGP_ASSIGN_OR_RETURN(const std::optional<double> value, table.Number(row, sample.column));
    sample.values.push_back(value.value_or(std::numeric_limits<double>::quiet_NaN()));
  }
  return absl::OkStatus();
}

std::string StatedUnit(const Table& table, size_t column) {
  const std::string below = UnitOf(table.units()[column]);
  return below.empty() ? UnitOf(Label(table, column)) : below;
}

// A column headed by its unit may have its sample's name in the row above.
std::string SampleName(const Table& table, const Axis& axis, size_t column) {
  const std::string_view label = Label(table, column);
  if (label.size() < 2 || !KnownUnit(label)) return UserText(label);
  const Row& above = table.above_header();
  return UserText(above[column].empty() && axis.samples.size() == 1 ? above[axis.column]
                                                                    : above[column]);
}

absl::Status Emit(const Table& table, Axis& axis, bool only_sample, const RecordSink& sink) {
  const std::vector<std::string_view> labels(axis.labels.begin(), axis.labels.end());
  const absl::StatusOr<Schema> schema = Schema::Of(labels, table.style());
  CURVEGP_RETURN_IF_ERROR(Within(table.name(), schema.status()));
  if (schema->curves.empty()) return InvalidArgument("{}: it has no positions", table.name());
  const std::string axis_unit = StatedUnit(table, axis.column);
  for (SampleColumn& sample : axis.samples) {
    Record record{.fields = std::move(sample.fields), .origin = table.name()};
    // A file of one sample is known by its own name.
    std::string name = SampleName(table, axis, sample.column);
    if (only_sample) {
      record.aliases.push_back(std::move(name));
    } else {
      record.sample.id = std::move(name);
      record.origin += fmt::format(", column {}", sample.column + 1);
    }
    const std::vector<double> column = std::move(sample.values);
    for (const CurveSchema& described : schema->curves) {
      std::vector<double> values;
      values.reserve(described.indices.size());
      for (const size_t index : described.indices) values.push_back(column[index]);
      Curve& curve = record.sample.curves.emplace_back(described.WithValues(std::move(values)));
      if (curve.units.axis.empty()) curve.units.axis = axis_unit;
      curve.units.values = StatedUnit(table, sample.column);
    }
    CURVEGP_RETURN_IF_ERROR(sink(std::move(record)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadSampleColumns(Table& table, const RecordSink& sink) {
  std::vector<Axis> axes = FindAxes(table);
  const size_t width = std::max<size_t>(table.header().size(), axes[0].samples.size() + 1);
  size_t held = 0;
  CURVEGP_RETURN_IF_ERROR(table.ForEachRow([&](const Row& row) {
    for (Axis& axis : axes) CURVEGP_RETURN_IF_ERROR(AddRow(table, row, axis));
    held += width * (axes[0].labels.empty() || !axes[0].interruption.empty() ? kValuesPerText : 1);
    return Within(table.name(), CheckHeldValues(held));
  }));
  const bool only_sample = axes.size() == 1 && axes[0].samples.size() == 1;
  for (Axis& axis : axes) CURVEGP_RETURN_IF_ERROR(Emit(table, axis, only_sample, sink));
  return absl::OkStatus();
}

}  // namespace curvegp
