// The one prediction path: gRPC, REST and the command line all come through here.
#pragma once

#include "absl/status/status.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/models/model.h"
#include "curvegp/v1/prediction.pb.h"

namespace curvegp::wire {

inline double LevelOf(const v1::PredictRequest& request) {
  return request.level() == 0 ? kDefaultLevel : request.level();
}

// Adds one result per sample to `response`; naming the model there is left to the caller.
// OutOfRange if the predicted curves would be too large.
absl::Status Predict(const Model& model, const v1::PredictRequest& request,
                     v1::PredictResponse& response, const Cancelled& cancelled = {});

}  // namespace curvegp::wire
