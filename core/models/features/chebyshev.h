#pragma once

#include "curvegp/core/matrix.h"

namespace curvegp {

// Polynomial interpolation on [-1, 1] through the extrema of a Chebyshev polynomial.

// The interpolation nodes, ascending from -1 to 1. `count` is at least 2.
Vector ChebyshevNodes(Index count);

// Entry (i, k) is T_k(x_i), for k below `count`.
Matrix ChebyshevPolynomials(const VectorView& x, Index count);

// Turns a polynomial's values at the nodes into its coefficients.
Matrix ChebyshevTransform(Index count);

// Enough nodes to interpolate a squared-exponential kernel of this or any longer length scale to
// 1e-10. Its spectrum, exp(-(frequency lengthscale)^2 / 2), falls that low at 6.8 / lengthscale.
Index NodesFor(double lengthscale);

}  // namespace curvegp
