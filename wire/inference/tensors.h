// The elements of Open Inference Protocol tensors, in their typed and raw forms.
#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "inference/inference.pb.h"

namespace curvegp::wire {

using InputTensor = inference::ModelInferRequest::InferInputTensor;
using OutputTensor = inference::ModelInferResponse::InferOutputTensor;

static_assert(std::endian::native == std::endian::little, "raw tensors are little-endian");

template <typename T>
void AppendRaw(T value, std::string& raw) {
  raw.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// `raw` must hold one.
template <typename T>
T TakeRaw(std::string_view& raw) {
  T value;
  std::memcpy(&value, raw.data(), sizeof value);
  raw.remove_prefix(sizeof value);
  return value;
}

// Fails unless `datatype` names a kind of number that ReadNumbers takes.
absl::Status CheckDatatype(std::string_view datatype);

// What the shape says, if that is within the limit.
absl::StatusOr<size_t> ElementCount(const InputTensor& tensor);

// The elements of the request's input at `index`, checked against its shape.
absl::StatusOr<std::vector<double>> ReadNumbers(const inference::ModelInferRequest& request,
                                                int index);

// Appends the raw form of an output's elements, which are FP64, BOOL or BYTES.
void AppendRawContents(const inference::InferTensorContents& contents, std::string& raw);

}  // namespace curvegp::wire
