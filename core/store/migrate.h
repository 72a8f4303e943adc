// Bringing the message of an earlier format up to the present one.
#pragma once

#include "absl/status/status.h"
#include "curvegp/store/v1/model.pb.h"

namespace curvegp {

// Every number that the model answers with stays as it was. Its verdict gains the physics of
// impedance; the other checks of format 2 need the training data.
absl::Status MigrateFromFormat1(store::v1::Model& model);

}  // namespace curvegp
