// Reference values kept in a table of their own, joined to samples by id or file name.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/formats/reader.h"

namespace curvegp {

// ReadRecords, with the columns of the table `references` added to each record; none if that path
// is empty. Gives a sentence for each thing that the user should know, such as unmatched and
// repeated ids. Fails if no sample matches, or if two rows have one id and different values.
absl::StatusOr<std::vector<std::string>> ReadJoined(
    std::span<const std::string> paths, const std::string& references,
    const std::function<absl::Status(Record)>& consume);

}  // namespace curvegp
