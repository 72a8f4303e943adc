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

// Makes a Model of `parts`, after copying the layout's curves and covariates, and the examples,
// into `parts.info`.
Model Assemble(ModelParts parts);

}  // namespace curvegp
