// Training a model. This is the entry point that users include; core/training implements it.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/dataset/dataset.h"
#include "curvegp/core/models/model.h"
#include "curvegp/core/models/options.h"

namespace curvegp {

struct Trained {
  // Its info() says what was chosen and how well it did.
  Model model;
  // What the user should know about the data, a sentence each.
  std::vector<std::string> notes;
};

// Fits each target independently. The same data, options and seed give the same model.
// InvalidArgument names the sample, curve or option at fault, and ResourceExhausted says that
// memory ran out. Call PrepareBlas() once beforehand.
absl::StatusOr<Trained> Train(const Dataset& data, const TrainOptions& options = {});

}  // namespace curvegp
