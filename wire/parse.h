#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "google/protobuf/message.h"

namespace curvegp::wire {

// The most memory that ParseRequest takes for these bytes.
size_t ParsingMemory(std::string_view bytes, const google::protobuf::Descriptor& type);

// Parses a request from a stranger: one with more than kMaxFields fields is refused unbuilt.
absl::Status ParseRequest(std::string_view bytes, google::protobuf::Message& request);

}  // namespace curvegp::wire
