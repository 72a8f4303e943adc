#pragma once

#include "curvegp/core/status.h"
#include "curvegp/wire/inference/inputs.h"
#include "curvegp/wire/inference/outputs.h"
#include "curvegp/wire/predict.h"
#include "tests/served_models.h"

namespace curvegp {

// What the server does with a parsed request of the Open Inference Protocol.
inline absl::Status Infer(const inference::ModelInferRequest& request,
                          inference::ModelInferResponse& response) {
  const Model& model = SmallModelOfSeed(1).model;
  wire::InferDemand(model, request);
  v1::PredictRequest batch;
  v1::PredictResponse answers;
  CURVEGP_RETURN_IF_ERROR(wire::FromTensors(model.info(), request, batch));
  CURVEGP_RETURN_IF_ERROR(wire::Predict(model, batch, answers, [] { return true; }));
  return wire::ToTensors(model.info(), request, answers, response);
}

}  // namespace curvegp
