#pragma once

#include "curvegp/core/models/model_parts.h"
#include "curvegp/store/v1/model.pb.h"

namespace curvegp {

store::v1::Model Encode(const ModelParts& parts);

// Adds to what `to` holds.
void Encode(const NoveltyDetector& detector, store::v1::NoveltyDetector& to);

}  // namespace curvegp
