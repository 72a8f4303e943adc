// What a model makes of one sample, complete or partial, before it is put in the user's terms.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/models/model_parts.h"

namespace curvegp {

struct Inference {
  Novelty novelty;
  // One column for each target.
  std::vector<LatentMoments> latents = {};
};

// Reads `sample` into `column`. False if the model has to complete its curves first.
absl::StatusOr<bool> ReadComplete(const ModelParts& parts, const Sample& sample,
                                  Eigen::Ref<Vector> column);

// A partial sample's latents are the mixture of those about its Completion::Imputations, so what it
// did not measure counts as variance, whatever the family and the kind of target.
absl::StatusOr<Inference> Infer(const ModelParts& parts, const Sample& sample);

// For a sample whose numbers overflow.
absl::Status OverflowError();

// Each of `curves`, with the same `covariates` below it.
Matrix WithCovariates(const Matrix& curves, const VectorView& covariates);

// The variance of each row, across the columns.
Vector RowVariances(const Matrix& means);

}  // namespace curvegp
