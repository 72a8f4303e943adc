// The latent moments and the verdicts of samples, complete or partial, before they are calibrated
// and converted to the targets' units.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/models/model_parts.h"

namespace curvegp {

struct Inference {
  // One per sample.
  std::vector<Novelty> novelties = {};
  // One per target, each with a column per sample.
  std::vector<LatentMoments> latents = {};
};

// Reads `sample` into `column`. False if the model has to complete its curves first.
absl::StatusOr<bool> ReadComplete(const ModelParts& parts, const Sample& sample,
                                  Eigen::Ref<Vector> column);

// For the samples that ReadComplete has put in the columns of `inputs`.
Inference InferComplete(const ModelParts& parts, const Matrix& inputs);

// For one sample. If it is partial, the result is the mixture of the predictions for several
// imputations of its curves. Unmeasured points therefore add variance, whatever the family and the
// kind of target.
absl::StatusOr<Inference> Infer(const ModelParts& parts, const Sample& sample);

// ModelParts::blind_spreads, from the other parts.
std::vector<double> BlindSpreads(const ModelParts& parts);

// The error to report when a sample is so extreme that its prediction is not finite.
absl::Status OverflowError();

// Model inputs made by appending the same `covariates` to each column of `curves`.
Matrix WithCovariates(const Matrix& curves, const VectorView& covariates);

// The variance of each row, across the columns.
Vector RowVariances(const Matrix& means);

}  // namespace curvegp
