// Tables with a row per sample.
#include <limits>

#include "curvegp/core/formats/cells.h"
#include "curvegp/core/formats/formats.h"
#include "curvegp/core/formats/schema.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

absl::Status ReadCurves(const Table& table, const Schema& schema, const Row& row, Sample& sample) {
  const NumberStyle style = table.style();
  for (const CurveSchema& curve : schema.curves) {
    std::vector<double> values(curve.indices.size());
    for (size_t i = 0; i < values.size(); ++i) {
      const size_t column = curve.indices[i];
      if (NumberStyle::ParsePlain(row.cells[column], style.decimal_mark, values[i])) continue;
      CURVEGP_ASSIGN_OR_RETURN(const std::optional<double> value, table.Number(row, column));
      values[i] = value.value_or(std::numeric_limits<double>::quiet_NaN());
    }
    sample.curves.push_back(curve.WithValues(std::move(values)));
  }
  return absl::OkStatus();
}

absl::Status ReadSample(const Table& table, const Schema& schema, const Row& row, Record& record) {
  CURVEGP_RETURN_IF_ERROR(table.CheckWidth(row));
  CURVEGP_RETURN_IF_ERROR(table.CheckNotTotals(row));
  record.fields.reserve(schema.fields.size());
  for (const auto& [column, name] : schema.fields) {
    record.fields.push_back(MakeField(name, row[column], table.style()));
  }
  return ReadCurves(table, schema, row, record.sample);
}

}  // namespace

absl::Status ReadSampleRows(Table& table, bool number_rows, const RecordSink& sink) {
  const absl::StatusOr<Schema> schema = Schema::Of(table.header(), table.style());
  CURVEGP_RETURN_IF_ERROR(Within(table.name(), schema.status()));
  size_t count = 0;
  return table.ForEachRow([&](const Row& row) {
    Record record{.origin = table.Place(row)};
    ++count;
    if (schema->id) record.sample.id = UserText(row[*schema->id]);
    if (record.sample.id.empty() && number_rows) record.sample.id = std::to_string(count);
    record.status = ReadSample(table, *schema, row, record);
    return sink(std::move(record));
  });
}

}  // namespace curvegp
