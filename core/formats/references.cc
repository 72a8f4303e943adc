#include "curvegp/core/formats/references.h"

#include "curvegp/core/formats/reference_table.h"
#include "curvegp/core/status.h"

namespace curvegp {

absl::StatusOr<std::vector<std::string>> ReadJoined(
    std::span<const std::string> paths, const std::string& references,
    const std::function<absl::Status(Record)>& consume) {
  if (references.empty()) {
    CURVEGP_RETURN_IF_ERROR(ReadRecords(paths, consume));
    return std::vector<std::string>();
  }
  CURVEGP_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(references));
  CURVEGP_ASSIGN_OR_RETURN(ReferenceTable table, ReferenceTable::Read(std::move(lines)));
  const auto join = [&](Record record) {
    table.Join(record);
    return consume(std::move(record));
  };
  CURVEGP_RETURN_IF_ERROR(ReadRecords(paths, join, {.except = references}));
  return table.Notes();
}

}  // namespace curvegp
