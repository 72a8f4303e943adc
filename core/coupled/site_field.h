// Kriging between sites, of curves whose times all share one covariance up to a scale.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/coupled/curve_bands.h"
#include "curvegp/core/coupled/network.h"
#include "curvegp/core/gp/evidence.h"

namespace curvegp {

struct SiteSplit {
  Indices known;
  Indices wanted;
};

struct KrigedField {
  CurveBands wanted;
  // The leave-one-out prediction of each known site from the others.
  CurveBands held_out;
  Index hyperparameters;
};

// Fits the hyperparameters of `prior`, whose inputs cover every site, and conditions it on
// `centred`: a column for each known site, and rows that sum to zero but are not all zero.
absl::StatusOr<KrigedField> KrigeField(const std::vector<Term>& prior, const SiteSplit& sites,
                                       const Matrix& centred, const Cancelled& cancelled);

}  // namespace curvegp
