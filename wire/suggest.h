// The one path to a suggestion: the server and the command line both come through here.
#pragma once

#include "curvegp/v1/suggestion.pb.h"
#include "curvegp/wire/predict.h"

namespace curvegp::wire {

// Leaves the response's `model` to the caller.
absl::Status Suggest(const Model& model, const v1::SuggestRequest& request,
                     v1::SuggestResponse& response, const Cancelled& cancelled = {});

}  // namespace curvegp::wire
