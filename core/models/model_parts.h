// The inside of a Model: what training makes and the model file keeps.
#pragma once

#include <vector>

#include "curvegp/core/curves/layout.h"
#include "curvegp/core/models/model.h"
#include "curvegp/core/models/novelty.h"
#include "curvegp/core/models/targets/target_model.h"

namespace curvegp {

struct ModelParts {
  Layout layout;
  // A few training samples, as `layout` reads them.
  Matrix examples;
  CurveDistribution distribution;
  NoveltyDetector novelty;
  // In the order of info.targets.
  std::vector<TargetModel> targets;
  ModelInfo info;
};

// Fills in what `parts.info` says of the layout and the examples.
Model Assemble(ModelParts parts);

}  // namespace curvegp
