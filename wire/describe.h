// A model as its callers may see it. Naming the model in a response is left to the caller.
#pragma once

#include "absl/status/status.h"
#include "curvegp/core/models/model.h"
#include "curvegp/v1/description.pb.h"

namespace curvegp::wire {

// Leaves out the training samples' ids, reference values and curves: they are the owner's.
void Describe(const Model& model, v1::GetModelResponse& response);

absl::Status Explain(const Model& model, const v1::ExplainRequest& request,
                     v1::ExplainResponse& response, const Cancelled& cancelled = {});

}  // namespace curvegp::wire
