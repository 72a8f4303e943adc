// Feeds any bytes to the parser CURVEGP_PARSER. Whatever it accepts must be a sound sample.
#include "curvegp/core/formats/formats.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "curvegp/core/formats/reference_table.h"
#include "curvegp/core/formats/spacing.h"
#include "curvegp/core/status.h"

namespace curvegp {

absl::Status ReadTable(LineReader& lines, const RecordSink& sink) {
  return ReadAnyFormat(std::move(lines), true, sink);
}

absl::Status ReadReferenceTable(LineReader& lines, const RecordSink& sink) {
  CURVEGP_ASSIGN_OR_RETURN(ReferenceTable table, ReferenceTable::Read(std::move(lines)));
  Record record{.sample = {.id = "a"}, .fields = {{"acid", "1", 1}}, .aliases = {"b.csv"}};
  table.Join(record);
  CURVEGP_RETURN_IF_ERROR(table.Notes().status());
  return sink(std::move(record));
}

absl::Status AbortUnlessSound(const Record& record) {
  const auto finite = [](double x) { return std::isfinite(x); };
  for (const Curve& curve : record.sample.curves) {
    if (curve.grid.size() != curve.values.size() || !std::ranges::all_of(curve.values, finite) ||
        !std::ranges::all_of(curve.grid.positions(), finite) ||
        FindRepeat(curve.grid.positions())) {
      std::abort();
    }
  }
  return absl::OkStatus();
}

}  // namespace curvegp

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  auto lines = curvegp::LineReader::FromBytes({reinterpret_cast<const char*>(data), size}, "fuzz");
  if (lines.ok()) curvegp::CURVEGP_PARSER(*lines, curvegp::AbortUnlessSound).IgnoreError();
  return 0;
}
