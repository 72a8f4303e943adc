#include "curvegp/wire/inference/json_reader.h"

#include <algorithm>
#include <span>

#include "absl/strings/numbers.h"
#include "curvegp/core/status.h"
#include "curvegp/wire/inference/tensors.h"
#include "curvegp/wire/limits.h"
#include "simdjson.h"

namespace curvegp::wire {
namespace {

namespace dom = simdjson::dom;
using Json = simdjson::simdjson_result<dom::element>;
using Parameters = google::protobuf::Map<std::string, inference::InferParameter>;

// Clients write null for an optional key as often as they leave it out.
bool Present(const Json& json) { return json.error() == simdjson::SUCCESS && !json.is_null(); }

absl::StatusOr<std::string> Text(const Json& object, std::string_view key) {
  std::string_view text;
  if (object[key].get(text)) return InvalidArgument("\"{}\" must be a string", key);
  return std::string(text);
}

absl::StatusOr<dom::array> List(const Json& object, std::string_view key) {
  dom::array list;
  if (object[key].get(list) || list.size() > kMaxInputs) {
    return InvalidArgument("\"{}\" must be an array of at most {} entries", key, kMaxInputs);
  }
  return list;
}

absl::Status ReadParameters(const Json& object, Parameters& parameters) {
  constexpr size_t kMaxParameters = 64;
  if (!Present(object["parameters"])) return absl::OkStatus();
  dom::object entries;
  if (object["parameters"].get(entries) || entries.size() > kMaxParameters) {
    return InvalidArgument("\"parameters\" must be an object of at most {} keys", kMaxParameters);
  }
  for (const auto [key, value] : entries) {
    inference::InferParameter& parameter = parameters[std::string(key)];
    if (value.is_bool()) {
      parameter.set_bool_param(value.get_bool());
    } else if (value.is_int64()) {
      parameter.set_int64_param(value.get_int64());
    } else if (value.is_number()) {
      parameter.set_double_param(value.get_double());
    } else if (value.is_string()) {
      parameter.set_string_param(std::string(value.get_string().value()));
    }
  }
  return absl::OkStatus();
}

// `data` is flat, or nested exactly as `shape` says.
absl::Status Flatten(dom::array data, std::span<const int64_t> shape, std::string& raw) {
  const bool nested = shape.size() > 1 && data.size() > 0 && (*data.begin()).is_array();
  for (const dom::element element : data) {
    dom::array row;
    double number = 0;
    if (nested) {
      if (element.get(row) || static_cast<int64_t>(row.size()) != shape[1]) {
        return InvalidArgument("each row of \"data\" must have {} entries", shape[1]);
      }
      CURVEGP_RETURN_IF_ERROR(Flatten(row, shape.subspan(1), raw));
    } else if (element.get(number)) {
      return InvalidArgument("\"data\" must hold only numbers, flat or nested as \"shape\" says");
    } else {
      AppendRaw(number, raw);
    }
  }
  return absl::OkStatus();
}

absl::Status ReadData(const Json& json, InputTensor& tensor, std::string& raw) {
  dom::array data;
  if (json["data"].get(data)) return InvalidArgument("\"data\" must be an array");
  CURVEGP_RETURN_IF_ERROR(CheckDatatype(tensor.datatype()));
  // The text may hold more digits than the datatype, and nothing is gained by dropping them.
  tensor.set_datatype("FP64");
  return Flatten(data, {tensor.shape().data(), static_cast<size_t>(tensor.shape_size())}, raw);
}

// Takes the tensor's bytes, if it has any, from the front of `binary`.
absl::Status ReadInput(const Json& json, std::string_view& binary, InputTensor& tensor,
                       std::string& raw) {
  CURVEGP_ASSIGN_OR_RETURN(*tensor.mutable_name(), Text(json, "name"));
  CURVEGP_ASSIGN_OR_RETURN(*tensor.mutable_datatype(), Text(json, "datatype"));
  CURVEGP_ASSIGN_OR_RETURN(const dom::array shape, List(json, "shape"));
  for (const dom::element size : shape) {
    if (!size.is_int64()) return InvalidArgument("\"shape\" must hold integers");
    tensor.add_shape(size.get_int64());
  }
  const Json binary_size = json["parameters"]["binary_data_size"];
  if (!Present(binary_size)) return ReadData(json, tensor, raw);
  uint64_t bytes = 0;
  if (binary_size.get(bytes) || bytes > binary.size()) {
    return InvalidArgument("\"binary_data_size\" does not fit the {} bytes left after the JSON",
                           binary.size());
  }
  raw = binary.substr(0, bytes);
  binary.remove_prefix(bytes);
  return absl::OkStatus();
}

absl::Status ReadRequest(const Json& json, std::string_view binary,
                         inference::ModelInferRequest& request) {
  if (Present(json["id"])) {
    CURVEGP_ASSIGN_OR_RETURN(*request.mutable_id(), Text(json, "id"));
  }
  CURVEGP_RETURN_IF_ERROR(ReadParameters(json, *request.mutable_parameters()));
  CURVEGP_ASSIGN_OR_RETURN(const dom::array inputs, List(json, "inputs"));
  for (dom::element input : inputs) {
    const std::string place = fmt::format("inputs[{}]", request.inputs_size());
    CURVEGP_RETURN_IF_ERROR(
        Within(place, ReadInput(dom::element(input), binary, *request.add_inputs(),
                                *request.add_raw_input_contents())));
  }
  if (!binary.empty()) {
    return InvalidArgument("{} bytes after the JSON belong to no input", binary.size());
  }
  if (!Present(json["outputs"])) return absl::OkStatus();
  CURVEGP_ASSIGN_OR_RETURN(const dom::array outputs, List(json, "outputs"));
  for (dom::element output : outputs) {
    auto& wanted = *request.add_outputs();
    CURVEGP_ASSIGN_OR_RETURN(*wanted.mutable_name(), Text(dom::element(output), "name"));
    CURVEGP_RETURN_IF_ERROR(ReadParameters(dom::element(output), *wanted.mutable_parameters()));
  }
  return absl::OkStatus();
}

// No fewer than the values in `text`. Blocks of a fixed length let the compiler vectorise this.
size_t MostValues(std::string_view text) {
  constexpr size_t kBlock = 128;
  size_t count = 0;
  for (; text.size() >= kBlock; text.remove_prefix(kBlock)) {
    uint8_t in_block = 0;
    for (size_t i = 0; i < kBlock; ++i) {
      in_block += (text[i] == ',') + (text[i] == ':') + (text[i] == '[') + (text[i] == '{');
    }
    count += in_block;
  }
  return count + text.size();
}

}  // namespace

size_t ReadingMemory(std::string_view body) {
  constexpr size_t kBytesPerValue = 40;
  return 2 * body.size() + kBytesPerValue * MostValues(body);
}

absl::Status ReadInferBody(std::string_view body, std::string_view json_length,
                           inference::ModelInferRequest& request) {
  size_t length = body.size();
  if (!json_length.empty() &&
      (!absl::SimpleAtoi(std::string(json_length), &length) || length > body.size())) {
    return InvalidArgument("{} must be a length of at most {}", kJsonLengthHeader, body.size());
  }
  std::string_view text = body.substr(0, length);
  // Windows editors begin a file with this mark.
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.empty()) return InvalidArgument("the body is empty. Send JSON with \"inputs\".");
  // Before parsing, which takes twenty bytes for a number that took two.
  if (text.size() > kMaxTensorElements &&
      std::ranges::count(text, ',') > int64_t{kMaxTensorElements}) {
    return InvalidArgument("the JSON has more than {} values. Split the batch.",
                           kMaxTensorElements);
  }
  dom::parser parser;
  if (parser.allocate(text.size(), kMaxJsonDepth)) {
    return absl::ResourceExhaustedError("there is no memory to read the body");
  }
  const Json json = parser.parse(text.data(), text.size());
  if (json.error() == simdjson::DEPTH_ERROR) {
    return InvalidArgument("the JSON is nested more than {} deep", kMaxJsonDepth);
  }
  if (json.error()) {
    return InvalidArgument("the body is not valid JSON: {}", simdjson::error_message(json.error()));
  }
  return ReadRequest(json, body.substr(length), request);
}

}  // namespace curvegp::wire
