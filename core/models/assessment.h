// What a model makes of one sample, complete or partial, before it is put in the user's terms.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/models/model_parts.h"

namespace curvegp {

struct Assessment {
  Novelty novelty;
  // One column for each target.
  std::vector<Beliefs> beliefs = {};
};

// Reads `sample` into `column`. False if the model has to complete its curves first.
absl::StatusOr<bool> ReadAsItIs(const ModelParts& parts, const Sample& sample,
                                Eigen::Ref<Vector> column);

// A partial sample's beliefs are the mixture of those about its Completion::Guesses, so what it did
// not measure counts as variance, whatever the family and the kind of target.
absl::StatusOr<Assessment> Assess(const ModelParts& parts, const Sample& sample);

// For a sample whose numbers overflow.
absl::Status TooFarToAnswer();

// Each of `curves`, with the same `covariates` below it.
Matrix WithCovariates(const Matrix& curves, const VectorView& covariates);

// The variance of each row, across the columns.
Vector Disagreement(const Matrix& means);

}  // namespace curvegp
