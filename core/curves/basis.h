// Bases for curves (thesis 4.2.2-4.2.3). Each is a matrix with one function per column, orthonormal
// under the quadrature `weights`, so a curve's coefficients are basis^T diag(weights) curve.
#pragma once

#include "curvegp/core/curves/axis.h"
#include "curvegp/core/matrix.h"

namespace curvegp {

// 1, sqrt(2) cos(pi t), sqrt(2) cos(2 pi t), ...; fewer than `count` if the grid cannot hold them.
Matrix CosineBasis(const Axis& axis, Index count);

// Spans the cubic B-splines on evenly spaced knots, each function staying close to its own spline.
Matrix BSplineBasis(const Axis& axis, Index count);

// Functional principal components of `centered` curves, one per column, largest first. Fewer than
// `limit` when the rest is rounding error; none when the curves are all the same.
Matrix PrincipalComponents(const MatrixView& centered, const VectorView& weights, Index limit);

}  // namespace curvegp
