// Principal components of the curves' derivatives (Fontanella et al., section 3).
//
// With ordinary eigenfunctions phi_j and eigenvalues lambda_j, the derivatives have the covariance
// sum_j lambda_j phi_j'(s) phi_j'(t). Each phi_j' is kriged from phi_j, and that covariance is
// diagonalised anew. The phi_j' themselves are neither orthogonal nor in order of their variance.
#pragma once

#include "absl/status/statusor.h"
#include "curvegp/core/cancelled.h"
#include "curvegp/core/curves/components.h"

namespace curvegp {

inline constexpr int kMaxComponentDerivative = 4;

// The mean, functions and scores of the derivatives. These are taken with respect to position or,
// on a logarithmic axis, to its natural logarithm. `ordinary` should hold all the components there
// are, since one with little variance may have a steep slope. Shares and noise variances are of the
// derivatives, which have no noise. `count` is the most to keep; 0 keeps 99% of the variance.
absl::StatusOr<Components> DifferentiateComponents(const Components& ordinary, int order,
                                                   Index count, const Cancelled& cancelled = {});

}  // namespace curvegp
