#include "curvegp/wire/inference/json_writer.h"

#include <array>
#include <vector>

#include "curvegp/wire/inference/tensors.h"
#include "fmt/compile.h"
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

// Written in place, since a tree of JSON values would take several times the memory of the text.
void AppendData(const std::string& datatype, std::string_view raw, std::string& text) {
  const bool numbers = datatype == "FP64";
  for (bool first = true; !raw.empty(); first = false) {
    if (!first) text += ',';
    if (numbers) {
      std::array<char, 32> digits;
      const std::string_view number(
          digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), TakeRaw<double>(raw)));
      // Some clients choose an array's type by how its numbers are spelt.
      text.append(number).append(number.find_first_of(".e") == number.npos ? ".0" : "");
    } else if (datatype == "BOOL") {
      text += TakeRaw<uint8_t>(raw) != 0 ? "true" : "false";
    } else {
      const auto length = TakeRaw<uint32_t>(raw);
      text += Dump(raw.substr(0, length));
      raw.remove_prefix(length);
    }
  }
}

// An object's text without its closing brace, so that more members can follow.
std::string Unclosed(const Json& object) {
  std::string text = Dump(object);
  text.pop_back();
  return text;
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
  InferBody body = {.bytes = Unclosed(json) + R"(,"outputs":[)"};
  // Growing the text step by step would hold it twice over.
  body.bytes.reserve(
      static_cast<size_t>(kJsonGrowth * static_cast<double>(response.ByteSizeLong())));
  std::vector<std::string_view> binary;
  for (int i = 0; i < response.outputs_size(); ++i) {
    const OutputTensor& tensor = response.outputs(i);
    const std::string& raw = response.raw_output_contents(i);
    body.bytes += (i > 0 ? "," : "") + Unclosed(Declaration(tensor));
    if (WantsBinary(request, tensor.name())) {
      body.bytes += fmt::format(R"(,"parameters":{{"binary_data_size":{}}}}})", raw.size());
      binary.push_back(raw);
    } else {
      body.bytes += R"(,"data":[)";
      AppendData(tensor.datatype(), raw, body.bytes);
      body.bytes += "]}";
    }
  }
  body.bytes += "]}";
  if (!binary.empty()) body.json_length = body.bytes.size();
  for (const std::string_view raw : binary) body.bytes += raw;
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
