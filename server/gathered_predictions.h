#pragma once

#include "curvegp/server/dispatcher.h"

namespace curvegp::server {

// Answers Predict calls for one model and level as one batch, through `predict`, which must outlive
// the result. No caller can tell, since an answer does not depend on the rest of its batch.
Gathering GatherPredictions(const Method& predict);

}  // namespace curvegp::server
