#include "curvegp/core/formats/reader.h"

#include "curvegp/core/formats/formats.h"
#include "curvegp/core/status.h"

namespace curvegp {

absl::Status ReadRecords(std::span<const std::string> paths, const RecordSink& consume) {
  for (const std::string& path : paths) {
    CURVEGP_ASSIGN_OR_RETURN(Table table, Table::Open(path));
    if (table.header().empty()) table.PromoteFirstRow();
    const absl::StatusOr<Schema> schema = Schema::Of(table.header(), table.style());
    CURVEGP_RETURN_IF_ERROR(Within(table.name(), schema.status()));
    size_t count = 0;
    CURVEGP_RETURN_IF_ERROR(ReadSampleRows(table, *schema, [&](Record record) {
      ++count;
      if (record.sample.id.empty()) record.sample.id = std::to_string(count);
      return consume(std::move(record));
    }));
    if (count == 0) return InvalidArgument("{}: it has a header but no samples", table.name());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Record>> ReadAllRecords(std::span<const std::string> paths) {
  std::vector<Record> records;
  CURVEGP_RETURN_IF_ERROR(ReadRecords(paths, [&](Record record) {
    records.push_back(std::move(record));
    return absl::OkStatus();
  }));
  return records;
}

}  // namespace curvegp
