// The Open Inference Protocol's input tensors, as a batch for Predict.
#pragma once

#include "absl/status/status.h"
#include "curvegp/core/models/model.h"
#include "curvegp/v1/prediction.pb.h"
#include "curvegp/wire/demand.h"
#include "inference/inference.pb.h"

namespace curvegp::wire {

// Lists the tensors that a model needs: one per curve and covariate.
void DescribeInputs(const ModelInfo& info, inference::ModelMetadataResponse& metadata);

Demand InferDemand(const Model& model, const inference::ModelInferRequest& request);

absl::Status FromTensors(const ModelInfo& info, const inference::ModelInferRequest& request,
                         v1::PredictRequest& batch);

}  // namespace curvegp::wire
