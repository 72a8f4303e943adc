#include "curvegp/wire/inference/json_writer.h"

#include "curvegp/wire/inference/tensors.h"
#include "nlohmann/json.hpp"

namespace curvegp::wire {
namespace {

using Json = nlohmann::json;
using Parameters = google::protobuf::Map<std::string, inference::InferParameter>;

// A name from a URL need not be UTF-8.
std::string Dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <typename Range>
Json Array(const Range& range) {
  return Json::array_t(range.begin(), range.end());
}

template <typename Tensor>
Json Declaration(const Tensor& tensor) {
  Json json;
  json["name"] = tensor.name();
  json["datatype"] = tensor.datatype();
  json["shape"] = Array(tensor.shape());
  return json;
}

Json Data(const std::string& datatype, std::string_view raw) {
  Json::array_t data;
  while (!raw.empty()) {
    if (datatype == "FP64") {
      data.emplace_back(TakeRaw<double>(raw));
    } else if (datatype == "BOOL") {
      data.emplace_back(TakeRaw<uint8_t>(raw) != 0);
    } else {
      const auto length = TakeRaw<uint32_t>(raw);
      data.emplace_back(raw.substr(0, length));
      raw.remove_prefix(length);
    }
  }
  return data;
}

bool Flag(const Parameters& parameters, const std::string& name, bool otherwise) {
  const auto found = parameters.find(name);
  return found == parameters.end() ? otherwise : found->second.bool_param();
}

bool WantsBinary(const inference::ModelInferRequest& request, const std::string& output) {
  const bool all = Flag(request.parameters(), "binary_data_output", false);
  for (const auto& wanted : request.outputs()) {
    if (wanted.name() == output) return Flag(wanted.parameters(), "binary_data", all);
  }
  return all;
}

}  // namespace

InferBody WriteInferBody(const inference::ModelInferRequest& request,
                         const inference::ModelInferResponse& response) {
  Json json;
  json["id"] = response.id();
  json["model_name"] = response.model_name();
  if (!response.model_version().empty()) json["model_version"] = response.model_version();
  for (const auto& [name, value] : response.parameters()) {
    json["parameters"][name] = value.string_param();
  }
  std::optional<std::string> binary;
  for (int i = 0; i < response.outputs_size(); ++i) {
    const OutputTensor& tensor = response.outputs(i);
    const std::string& raw = response.raw_output_contents(i);
    Json& output = json["outputs"].emplace_back(Declaration(tensor));
    if (WantsBinary(request, tensor.name())) {
      output["parameters"]["binary_data_size"] = raw.size();
      binary = std::move(binary).value_or("") + raw;
    } else {
      output["data"] = Data(tensor.datatype(), raw);
    }
  }
  InferBody body = {.bytes = Dump(json)};
  if (binary) {
    body.json_length = body.bytes.size();
    body.bytes += *binary;
  }
  return body;
}

std::string ToJson(const inference::ServerMetadataResponse& metadata) {
  return Dump({{"name", metadata.name()},
               {"version", metadata.version()},
               {"extensions", Array(metadata.extensions())}});
}

std::string ToJson(const inference::ModelMetadataResponse& metadata) {
  Json json = {{"name", metadata.name()},
               {"versions", Array(metadata.versions())},
               {"platform", metadata.platform()}};
  for (const auto& input : metadata.inputs()) json["inputs"].push_back(Declaration(input));
  for (const auto& output : metadata.outputs()) json["outputs"].push_back(Declaration(output));
  for (const auto& [name, value] : metadata.properties()) json["properties"][name] = value;
  return Dump(json);
}

std::string ModelReadyJson(std::string_view name, bool ready) {
  return Dump({{"name", name}, {"ready", ready}});
}

std::string ErrorJson(std::string_view message) { return Dump({{"error", message}}); }

}  // namespace curvegp::wire
