#include "curvegp/core/formats/table_writer.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "curvegp/core/curves/units.h"
#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/limits.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

absl::Status FileChangedError() {
  return absl::DataLossError("the file changed while it was being read");
}

absl::Status MergeUnit(std::string& earlier, const std::string& unit) {
  if (const auto change = ChangeOfUnit(unit, earlier); !change.ok() || !change->identity()) {
    return InvalidArgument(
        "it is in {} where an earlier sample is in {}, and one table cannot hold both. Convert "
        "them separately.",
        Quoted(unit), Quoted(earlier));
  }
  if (earlier.empty()) earlier = unit;
  return absl::OkStatus();
}

void WriteField(const Field* field, CsvWriter& csv) {
  if (field == nullptr) {
    csv.Empty();
  } else if (field->number &&
             (field->text.empty() || !std::ranges::all_of(field->text, absl::ascii_isdigit))) {
    csv.Number(field->number);
  } else {
    // Digits alone may be a code, such as 007, that is not the same as its value.
    csv.Text(field->text);
  }
}

}  // namespace

absl::Status TableWriter::Plan(const Record& record) {
  CURVEGP_RETURN_IF_ERROR(record.status);
  for (const Field& field : record.fields) {
    if (field_index_.try_emplace(Folded(field.column), fields_.size()).second) {
      fields_.push_back(field.column);
    }
  }
  for (const Curve& curve : record.sample.curves) {
    CURVEGP_RETURN_IF_ERROR(Within(record.origin, Plan(curve)));
  }
  return absl::OkStatus();
}

absl::Status TableWriter::Plan(const Curve& curve) {
  const auto [entry, added] = curve_index_.try_emplace(Folded(curve.name), curves_.size());
  if (added) curves_.push_back({.name = curve.name});
  CurveColumns& columns = curves_[entry->second];
  CURVEGP_RETURN_IF_ERROR(MergeUnit(columns.units.axis, curve.units.axis));
  CURVEGP_RETURN_IF_ERROR(MergeUnit(columns.units.values, curve.units.values));
  if (curve.grid == columns.grid) return absl::OkStatus();
  columns.grid = curve.grid;
  const size_t before = columns.positions.size();
  for (const double position : curve.grid.positions()) {
    if (columns.column_at.try_emplace(position).second) columns.positions.push_back(position);
  }
  columns.merged |= before > 0 && columns.positions.size() > before;
  if (columns.positions.size() <= kMaxPoints) return absl::OkStatus();
  return InvalidArgument("the samples' grids together pass the limit of {} columns", kMaxPoints);
}

void TableWriter::WriteHeader(CsvWriter& csv) {
  csv.Text("id");
  for (const std::string& field : fields_) csv.Text(field);
  for (CurveColumns& columns : curves_) {
    std::vector<double>& positions = columns.positions;
    if (columns.merged) {
      // A union runs the way the first grid does.
      const bool descending = positions[0] > positions[1];
      std::ranges::sort(positions);
      if (descending) std::ranges::reverse(positions);
    }
    for (size_t i = 0; i < positions.size(); ++i) {
      columns.column_at[positions[i]] = i;
      csv.Text(fmt::format("{}{}{}", columns.name, columns.name.empty() ? "" : "@", positions[i]));
    }
    columns.grid = {};
  }
  csv.EndRow();
}

absl::Status TableWriter::Write(const Record& record, CsvWriter& csv) {
  CURVEGP_RETURN_IF_ERROR(record.status);
  std::vector<const Field*> fields(fields_.size());
  for (const Field& field : record.fields) {
    const auto entry = field_index_.find(Folded(field.column));
    if (entry == field_index_.end()) return Within(record.origin, FileChangedError());
    fields[entry->second] = &field;
  }
  const Curve absent;
  std::vector<const Curve*> curves(curves_.size(), &absent);
  for (const Curve& curve : record.sample.curves) {
    const auto entry = curve_index_.find(Folded(curve.name));
    if (entry == curve_index_.end()) return Within(record.origin, FileChangedError());
    curves[entry->second] = &curve;
  }
  csv.Text(record.sample.id);
  for (const Field* field : fields) WriteField(field, csv);
  for (size_t i = 0; i < curves.size(); ++i) {
    CURVEGP_RETURN_IF_ERROR(Within(record.origin, Write(*curves[i], curves_[i], csv)));
  }
  csv.EndRow();
  return absl::OkStatus();
}

absl::Status TableWriter::Write(const Curve& curve, CurveColumns& columns, CsvWriter& csv) {
  if (curve.grid != columns.grid) {
    columns.grid_columns.clear();
    for (const double position : curve.grid.positions()) {
      const auto entry = columns.column_at.find(position);
      if (entry == columns.column_at.end()) return FileChangedError();
      columns.grid_columns.push_back(entry->second);
    }
    columns.grid = curve.grid;
  }
  std::vector<std::optional<double>> cells(columns.positions.size());
  for (size_t i = 0; i < curve.grid.size(); ++i) cells[columns.grid_columns[i]] = curve.values[i];
  for (const std::optional<double>& cell : cells) csv.Number(cell);
  return absl::OkStatus();
}

absl::Status WriteTable(std::span<const Record> records, std::FILE* out) {
  TableWriter table;
  for (const Record& record : records) CURVEGP_RETURN_IF_ERROR(table.Plan(record));
  CsvWriter csv(out);
  table.WriteHeader(csv);
  for (const Record& record : records) CURVEGP_RETURN_IF_ERROR(table.Write(record, csv));
  return absl::OkStatus();
}

}  // namespace curvegp
