// The inside of a Model: what training makes and the model file keeps.
#pragma once

#include <vector>

#include "curvegp/core/curves/layout.h"
#include "curvegp/core/models/model.h"
#include "curvegp/core/models/targets/target_model.h"
#include "curvegp/core/models/verdict/novelty.h"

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
  // For each target, the variance of its latent mean when nothing of a sample is known.
  std::vector<double> blind_spreads = {};
};

// Makes a Model of `parts`, after copying the layout's curves and covariates, and the examples,
// into `parts.info`, and working out the blind spreads.
Model Assemble(ModelParts parts);

}  // namespace curvegp
