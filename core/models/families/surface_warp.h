// GP-FGAM's features as a function of the kernels' hyperparameters. See integral_map.h.
//
// With L the Lagrange and T the Chebyshev polynomials, each curve is reduced once to
//
//   Phi_i[b, a] = sum_s w_s L_b(s) T_a(X_i(s)),
//
// and its features for kernels Kt = Rt Rt^T and Kx = Rx Rx^T on the nodes are Rt^T Phi_i C Rx,
// where C turns values at the nodes into Chebyshev coefficients.
#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/gp/warp.h"
#include "curvegp/core/models/features/integral_map.h"

namespace curvegp {

class SurfaceWarp : public Warp {
 public:
  // `kernel` serves for both k_x and k_t, on values and positions scaled to run from -1 to 1.
  // `inputs` sets the range of values. InvalidArgument if a given length scale is too short.
  static absl::StatusOr<std::shared_ptr<const SurfaceWarp>> Create(const Layout& layout,
                                                                   size_t curve,
                                                                   const Matrix& inputs,
                                                                   KernelExpression kernel);

  // Phi_i as column i, for curves within the range of values: what Apply takes.
  Matrix Reduce(const Matrix& inputs) const;

  // Those of k_x, then those of k_t.
  std::vector<Parameter> Parameters() const override;
  Output Apply(const VectorView& parameters, const Matrix& reduced) const override;

  IntegralMap Freeze(const VectorView& parameters) const;

 private:
  // A kernel on nodes.
  struct Side {
    Points nodes;
    std::vector<Parameter> parameters;
  };

  SurfaceWarp(const Layout& layout, size_t curve, const Matrix& inputs, Kernel kernel, Side values,
              Side positions);

  Matrix Root(const Side& side, const VectorView& parameters) const;
  Vector PullbackRoot(const Side& side, const VectorView& parameters, const Matrix& root,
                      const Matrix& by_root) const;

  size_t curve_;
  Span rows_;
  double center_;
  double half_range_;
  Kernel kernel_;
  Side values_;
  Side positions_;
  Vector weights_;
  // Entry (s, b) is L_b(s).
  Matrix position_basis_;
  Matrix to_coefficients_;
};

}  // namespace curvegp
