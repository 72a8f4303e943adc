// A REST body, from its bytes to those of its reply. A zero byte parts the JSON from raw tensors.
#include <string>

#include "curvegp/wire/inference/json_reader.h"
#include "curvegp/wire/inference/json_writer.h"
#include "tests/fuzz/infer.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  std::string body(data, size);
  std::string json_length;
  if (const size_t zero = body.find('\0'); zero != body.npos) {
    body.erase(zero, 1);
    json_length = std::to_string(zero);
  }
  inference::ModelInferRequest request;
  inference::ModelInferResponse response;
  absl::Status status = curvegp::wire::ReadInferBody(body, json_length, request);
  if (status.ok()) status = curvegp::Infer(request, response);
  if (status.ok()) curvegp::wire::WriteInferBody(request, response);
  curvegp::wire::ErrorJson(curvegp::Message(status));
  return 0;
}
