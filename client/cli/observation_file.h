// Tables with the columns that docs/kriging.md lists.
#pragma once

#include "absl/status/status.h"
#include "curvegp/core/formats/table.h"
#include "curvegp/v1/process.pb.h"

namespace curvegp::cli {

using Observations = google::protobuf::RepeatedPtrField<v1::Observation>;

// Zero unless the table has both times and values.
size_t CountObservedOutputs(const Table& table);
// Whether its values are a longitude and a latitude, which are read into metres.
bool HasDegrees(const Table& table);

// Needs at least one row. Says on stderr which columns and how many rows it has passed over.
absl::Status ReadObservations(Table& table, Observations& observations);

}  // namespace curvegp::cli
