#include "curvegp/wire/inference/tensors.h"

#include <array>
#include <cstdint>

#include "curvegp/core/status.h"
#include "curvegp/wire/limits.h"

namespace curvegp::wire {
namespace {

using Contents = inference::InferTensorContents;

struct Datatype {
  std::string_view name;
  size_t bytes;
  std::vector<double> (*from_raw)(std::string_view raw);
  std::vector<double> (*from_typed)(const Contents& contents);
};

template <typename T, auto kField>
constexpr Datatype Numeric(std::string_view name) {
  return {name, sizeof(T),
          [](std::string_view raw) {
            std::vector<double> numbers(raw.size() / sizeof(T));
            for (double& number : numbers) number = static_cast<double>(TakeRaw<T>(raw));
            return numbers;
          },
          [](const Contents& contents) {
            return std::vector<double>((contents.*kField)().begin(), (contents.*kField)().end());
          }};
}

// Picks the accessor of the whole field from its overloads.
template <typename T>
constexpr auto Field(const google::protobuf::RepeatedField<T>& (Contents::*accessor)() const) {
  return accessor;
}

constexpr std::array kDatatypes = {
    Numeric<double, Field<double>(&Contents::fp64_contents)>("FP64"),
    Numeric<float, Field<float>(&Contents::fp32_contents)>("FP32"),
    Numeric<int64_t, Field<int64_t>(&Contents::int64_contents)>("INT64"),
    Numeric<int32_t, Field<int32_t>(&Contents::int_contents)>("INT32"),
    Numeric<int16_t, Field<int32_t>(&Contents::int_contents)>("INT16"),
    Numeric<int8_t, Field<int32_t>(&Contents::int_contents)>("INT8"),
    Numeric<uint64_t, Field<uint64_t>(&Contents::uint64_contents)>("UINT64"),
    Numeric<uint32_t, Field<uint32_t>(&Contents::uint_contents)>("UINT32"),
    Numeric<uint16_t, Field<uint32_t>(&Contents::uint_contents)>("UINT16"),
    Numeric<uint8_t, Field<uint32_t>(&Contents::uint_contents)>("UINT8"),
};

absl::StatusOr<const Datatype*> FindDatatype(std::string_view name) {
  for (const Datatype& datatype : kDatatypes) {
    if (datatype.name == name) return &datatype;
  }
  return InvalidArgument("the datatype is \"{}\". Send FP64, FP32 or integers.", name);
}

absl::Status WrongCount(size_t needed, double given) {
  return InvalidArgument("the shape needs {} elements, but there are {} of its datatype", needed,
                         given);
}

}  // namespace

absl::StatusOr<size_t> ElementCount(const InputTensor& tensor) {
  size_t count = 1;
  for (const int64_t size : tensor.shape()) {
    if (size < 0) return InvalidArgument("the shape has a negative size");
    if (static_cast<size_t>(size) > kMaxTensorElements || (count *= size) > kMaxTensorElements) {
      return InvalidArgument("the shape has more than {} elements. Split the batch.",
                             kMaxTensorElements);
    }
  }
  return count;
}

absl::Status CheckDatatype(std::string_view datatype) { return FindDatatype(datatype).status(); }

absl::StatusOr<std::vector<double>> ReadNumbers(const inference::ModelInferRequest& request,
                                                int index) {
  const InputTensor& tensor = request.inputs(index);
  CURVEGP_ASSIGN_OR_RETURN(const Datatype* datatype, FindDatatype(tensor.datatype()));
  CURVEGP_ASSIGN_OR_RETURN(const size_t count, ElementCount(tensor));
  const auto& raws = request.raw_input_contents();
  if (!raws.empty() && raws.size() != request.inputs_size()) {
    return InvalidArgument("raw_input_contents must have one entry per input");
  }
  if (!raws.empty() && raws[index].size() != count * datatype->bytes) {
    return WrongCount(count, static_cast<double>(raws[index].size()) / datatype->bytes);
  }
  std::vector<double> numbers =
      raws.empty() ? datatype->from_typed(tensor.contents()) : datatype->from_raw(raws[index]);
  if (numbers.size() != count) return WrongCount(count, static_cast<double>(numbers.size()));
  return numbers;
}

void AppendRawContents(const inference::InferTensorContents& contents, std::string& raw) {
  for (const double number : contents.fp64_contents()) AppendRaw(number, raw);
  for (const bool flag : contents.bool_contents()) AppendRaw<uint8_t>(flag, raw);
  for (const std::string& text : contents.bytes_contents()) {
    AppendRaw<uint32_t>(text.size(), raw);
    raw += text;
  }
}

}  // namespace curvegp::wire
