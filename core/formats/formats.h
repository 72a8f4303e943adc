// The readers of each format and layout. reader.cc chooses among them.
#pragma once

#include <functional>
#include <string>

#include "absl/status/status.h"
#include "curvegp/core/formats/reader.h"
#include "curvegp/core/formats/schema.h"
#include "curvegp/core/formats/table.h"

namespace curvegp {

// A reader leaves the id empty where the file gives none.
using RecordSink = std::function<absl::Status(Record)>;

// A table with a row per sample, of which `schema` describes the header.
absl::Status ReadSampleRows(Table& table, const Schema& schema, const RecordSink& sink);

}  // namespace curvegp
