// The prior of a Gaussian process over sites.
#pragma once

#include <vector>

#include "curvegp/core/coupled/network.h"
#include "curvegp/core/gp/evidence.h"

namespace curvegp {

// What is known at every site, with a column for each.
struct SiteInputs {
  Matrix locations = {};
  Matrix covariates = {};
  // The curves of the other process. May be empty.
  Matrix secondary = {};
};

// A Matern 3/2 kernel on location and covariates with a length scale for each, linear trends in
// both and, given a secondary process, a linear and a Matern kernel on its principal components.
// The terms have inputs for every site, standardised over the `known` ones.
std::vector<Term> SitePrior(const SiteInputs& inputs, const Indices& known);

}  // namespace curvegp
