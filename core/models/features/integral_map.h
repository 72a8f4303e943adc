// GP-FGAM's features. The covariance of two curves is a double integral (thesis 5.44),
//
//   K_ij = integral k_x(X_i(s), X_j(t)) k_t(s, t) ds dt.
//
// Writing k_x(x, x') = e(x) . e(x') and k_t(s, t) = f(s) . f(t), from the eigenvectors of each
// kernel on Chebyshev nodes, makes it the inner product of z_i = integral e(X_i(s)) (x) f(s) ds.
#pragma once

#include "curvegp/core/curves/layout.h"
#include "curvegp/core/gp/features.h"
#include "curvegp/core/gp/kernel.h"

namespace curvegp {

class IntegralMap {
 public:
  struct Definition {
    size_t curve = 0;
    // Values from center - half_range to center + half_range map to x from -1 to 1.
    double center = 0;
    double half_range = 1;
    Kernel value_kernel;
    // k_x on the nodes is value_root value_root^T. Its columns are orthogonal.
    Matrix value_root;
    // Row s is f at the axis's point s.
    Matrix position_features;
  };

  explicit IntegralMap(Definition definition);

  const Definition& definition() const { return definition_; }
  Index size() const {
    return definition_.value_root.cols() * definition_.position_features.cols();
  }

  Features Apply(const Layout& layout, const Matrix& inputs) const;

  // The features of the surface itself, f(value, t), at the axis's point `point` (thesis 5.49).
  Matrix SurfaceFeatures(const Vector& values, Index point) const;

 private:
  Vector ToUnitRange(const VectorView& values) const;
  // Row i is e(x_i).
  Matrix ValueFeatures(const Vector& x) const;
  double Unexplained(const Vector& x, const Matrix& value_features, const Matrix& weighted) const;

  Definition definition_;
  Points nodes_;
  // Of e, as Chebyshev series.
  Matrix coefficients_;
};

}  // namespace curvegp
