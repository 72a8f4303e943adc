// The inner loops of kernels and prediction, in the widest SIMD that the processor has. They take
// raw pointers because Eigen must not be compiled with several sets of instructions.
//
// An element's result never depends on its place in the array, down to the last bit. BLAS does not
// promise that, and it is why a prediction is the same in any batch.
#pragma once

#include <cstddef>

namespace curvegp::simd {

inline constexpr std::ptrdiff_t kPanelRows = 24;

// product = panel * right, all column-major.
struct PanelProduct {
  // kPanelRows x depth.
  const double* panel;
  std::ptrdiff_t depth;
  // depth x columns.
  const double* right;
  std::ptrdiff_t right_stride;
  std::ptrdiff_t columns;
  // Only the first `rows` rows are written.
  double* product;
  std::ptrdiff_t product_stride;
  std::ptrdiff_t rows;
};

void Multiply(const PanelProduct& operands);

// A stationary kernel, as a function of squared distance. See kernel_expression.h.
struct Radial {
  enum class Shape { kSquaredExponential, kMatern12, kMatern32, kMatern52, kRationalQuadratic };

  Shape shape;
  double variance;
  double lengthscale;
  double alpha;
};

// `slopes`, which may be null, gets the derivatives with respect to the squared distance.
void Evaluate(const Radial& kernel, const double* squared_distances, std::ptrdiff_t count,
              double* values, double* slopes);

// Replaces each exponent by its exponential, or by zero below -100: products of such values would
// be subnormal, which is slow.
void Decay(double* exponents, std::ptrdiff_t count);

}  // namespace curvegp::simd
