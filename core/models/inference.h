// The latent moments and novelty of one sample, complete or partial, before they are calibrated and
// converted to the targets' units.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/models/model_parts.h"

namespace curvegp {

struct Inference {
  Novelty novelty;
  // One entry per target, each with a single column.
  std::vector<LatentMoments> latents = {};
};

// Reads `sample` into `column`. False if the model has to complete its curves first.
absl::StatusOr<bool> ReadComplete(const ModelParts& parts, const Sample& sample,
                                  Eigen::Ref<Vector> column);

// For a partial sample, the result is the mixture of the predictions for several imputations of its
// curves. Unmeasured points therefore add variance, whatever the family and the kind of target.
absl::StatusOr<Inference> Infer(const ModelParts& parts, const Sample& sample);

// The error to report when a sample is so extreme that its prediction is not finite.
absl::Status OverflowError();

// Model inputs made by appending the same `covariates` to each column of `curves`.
Matrix WithCovariates(const Matrix& curves, const VectorView& covariates);

// The variance of each row, across the columns.
Vector RowVariances(const Matrix& means);

}  // namespace curvegp
