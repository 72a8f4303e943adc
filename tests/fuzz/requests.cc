// The gRPC requests that carry numbers. Every sample must get a finite answer or an error.
#include <cmath>
#include <cstdlib>

#include "curvegp/compat/grpc.h"
#include "curvegp/wire/arc_length.h"
#include "curvegp/wire/coupled.h"
#include "curvegp/wire/kriging.h"
#include "curvegp/wire/parse.h"
#include "curvegp/wire/predict_demand.h"
#include "tests/fuzz/infer.h"

namespace curvegp {
namespace {

void Predict(const v1::PredictRequest& request) {
  const Model& model = SmallModelOfSeed(1).model;
  wire::PredictDemand(model, request);
  v1::PredictResponse response;
  if (!wire::Predict(model, request, response).ok()) return;
  if (response.results_size() != request.samples_size()) std::abort();
  for (const v1::SampleResult& result : response.results()) {
    if (result.has_error()) continue;
    const v1::Estimate& estimate = result.prediction().targets(0).estimate();
    const v1::Novelty& novelty = result.prediction().novelty();
    for (const double number : {estimate.mean(), estimate.stddev(), estimate.lower(),
                                estimate.upper(), novelty.t2(), novelty.q()}) {
      if (!std::isfinite(number)) std::abort();
    }
  }
  // A message that cut a character in two would make the whole response unreadable.
  if (!v1::PredictResponse().ParseFromString(response.SerializeAsString())) std::abort();
}

// Abandoned at the first chance: it is the validation that is under test.
template <typename Request, typename Response>
void Begin(absl::Status (*answer)(const Request&, Response&, const Cancelled&),
           std::string_view bytes) {
  Request request;
  Response response;
  if (!wire::ParseRequest(bytes, request).ok()) return;
  answer(request, response, [] { return true; }).IgnoreError();
}

}  // namespace
}  // namespace curvegp

extern "C" int LLVMFuzzerInitialize(int*, char***) {
  curvegp::compat::CaptureLogs([](std::string_view, bool) {});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  curvegp::v1::PredictRequest batch;
  if (curvegp::wire::ParseRequest({data, size}, batch).ok()) curvegp::Predict(batch);
  inference::ModelInferRequest tensors;
  inference::ModelInferResponse response;
  if (curvegp::wire::ParseRequest({data, size}, tensors).ok()) {
    curvegp::Infer(tensors, response).IgnoreError();
  }
  curvegp::Begin(curvegp::wire::ArcLength, {data, size});
  curvegp::Begin(curvegp::wire::Krige, {data, size});
  curvegp::Begin(curvegp::wire::FindPatterns, {data, size});
  curvegp::Begin(curvegp::wire::PredictSites, {data, size});
  curvegp::Begin(curvegp::wire::ValidateSites, {data, size});
  return 0;
}
