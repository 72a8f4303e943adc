#include "curvegp/core/models/features/chebyshev.h"

#include <cmath>
#include <numbers>

namespace curvegp {

Vector ChebyshevNodes(Index count) {
  return -Vector::LinSpaced(count, 0, std::numbers::pi).array().cos();
}

Matrix ChebyshevPolynomials(const VectorView& x, Index count) {
  Matrix polynomials(x.size(), count);
  polynomials.col(0).setOnes();
  polynomials.col(1) = x;
  for (Index k = 2; k < count; ++k) {
    polynomials.col(k) = 2 * x.cwiseProduct(polynomials.col(k - 1)) - polynomials.col(k - 2);
  }
  return polynomials;
}

Matrix ChebyshevTransform(Index count) {
  // The polynomials are orthogonal over the nodes when first and last terms count half.
  Vector halved = Vector::Ones(count);
  halved[0] = halved[count - 1] = 0.5;
  return 2 / static_cast<double>(count - 1) * halved.asDiagonal() *
         ChebyshevPolynomials(ChebyshevNodes(count), count).transpose() * halved.asDiagonal();
}

Index NodesFor(double lengthscale) { return static_cast<Index>(std::ceil(6.8 / lengthscale)) + 10; }

}  // namespace curvegp
