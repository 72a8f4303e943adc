// The bodies of the Open Inference Protocol's replies over REST.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "inference/inference.pb.h"

namespace curvegp::wire {

// A double takes up to this many times its eight bytes in JSON.
inline constexpr double kJsonGrowth = 25.0 / 8;

struct InferBody {
  std::string bytes = {};
  // Set when raw tensors follow the JSON.
  std::optional<size_t> json_length = {};
};

// `response` is raw. The outputs that `request` wants in binary follow the JSON as they are.
InferBody WriteInferBody(const inference::ModelInferRequest& request,
                         const inference::ModelInferResponse& response);

std::string ToJson(const inference::ServerMetadataResponse& metadata);
std::string ToJson(const inference::ModelMetadataResponse& metadata);
std::string ModelReadyJson(std::string_view name, bool ready);
std::string ErrorJson(std::string_view message);

}  // namespace curvegp::wire
