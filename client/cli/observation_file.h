#pragma once

#include <string>

#include "absl/status/status.h"
#include "curvegp/v1/process.pb.h"

namespace curvegp::cli {

// Reads a table with the columns that docs/kriging.md lists, and at least one row. Says on stderr
// which columns and how many rows it has passed over.
absl::Status ReadObservations(const std::string& path,
                              google::protobuf::RepeatedPtrField<v1::Observation>& observations);

}  // namespace curvegp::cli
