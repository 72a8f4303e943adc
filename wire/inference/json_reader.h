// The body of an Open Inference Protocol request over REST.
#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "inference/inference.pb.h"

namespace curvegp::wire {

// The header that gives the length of the JSON, when raw tensors follow it in the same body.
inline constexpr char kJsonLengthHeader[] = "Inference-Header-Content-Length";

// The most memory that ReadInferBody takes for this body.
size_t ReadingMemory(std::string_view body);

// `json_length` is that header's value, or empty. Every input arrives in raw_input_contents.
absl::Status ReadInferBody(std::string_view body, std::string_view json_length,
                           inference::ModelInferRequest& request);

}  // namespace curvegp::wire
