// Predict's answers, as the Open Inference Protocol's output tensors.
#pragma once

#include "absl/status/status.h"
#include "curvegp/core/models/model_info.h"
#include "curvegp/v1/prediction.pb.h"
#include "inference/inference.pb.h"

namespace curvegp::wire {

void DescribeOutputs(const ModelInfo& info, inference::ModelMetadataResponse& metadata);

// Raw if `request` is. A tensor has no place for one sample's error, so that fails the whole.
absl::Status ToTensors(const ModelInfo& info, const inference::ModelInferRequest& request,
                       const v1::PredictResponse& answers, inference::ModelInferResponse& response);

}  // namespace curvegp::wire
