// The inner loops of kernels and prediction, in the widest SIMD that the processor has. They take
// raw pointers because Eigen must not be compiled with several sets of instructions.
//
// An element's result never depends on its place in the array, down to the last bit. BLAS does not
// promise that, and it is why a prediction is the same in any batch.
#pragma once

#include <cstddef>

namespace curvegp::simd {

// The doubles in a cache line, which is also the widest vector.
inline constexpr std::ptrdiff_t kLine = 8;
inline constexpr std::ptrdiff_t kPanelRows = 3 * kLine;

// The rows that a panel takes in memory.
constexpr std::ptrdiff_t Padded(std::ptrdiff_t rows) { return (rows + kLine - 1) / kLine * kLine; }

// Highway's name for the instructions in use, such as AVX2, or AVX3 for AVX-512.
const char* InstructionSet();

// product = panel * right, all column-major.
struct PanelProduct {
  // Padded(rows) x depth, aligned to a cache line.
  const double* panel;
  std::ptrdiff_t depth;
  // depth x columns.
  const double* right;
  std::ptrdiff_t right_stride;
  std::ptrdiff_t columns;
  // rows x columns.
  double* product;
  std::ptrdiff_t product_stride;
  std::ptrdiff_t rows;
};

void Multiply(const PanelProduct& operands);

double Dot(const double* a, const double* b, std::ptrdiff_t count);

// sum += factor * term.
void AddScaled(double factor, const double* term, std::ptrdiff_t count, double* sum);

// |a_i - b|^2 for each i, from a_i . b, |a_i|^2 and |b|^2. Exactly zero where the points coincide.
void SquaredDistances(const double* products, const double* a_norms, double b_norm,
                      std::ptrdiff_t count, double* distances);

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
