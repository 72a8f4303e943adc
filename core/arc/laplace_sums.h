// The inner loops of ExactSpeed: sums over the rates of its exponentials, on the best vector
// instructions that the processor has.
#pragma once

#include <span>

namespace curvegp::arc {

// The number of exponentials. It is a multiple of every SIMD width, so no loop has a remainder.
inline constexpr int kLaplaceNodes = 24;

// One term of a multivariate Hermite series. Its multi-index is that of term number `parent`, plus
// one along `axis`.
struct HermiteTerm {
  int axis = 0;
  int parent = 0;
  // The term whose multi-index is the parent's minus one along `axis`, if `power` is above 1.
  int grandparent = 0;
  int power = 0;
  // The coefficients of the three-term recurrence for normalised Hermite polynomials.
  double parent_weight = 0;
  double grandparent_weight = 0;
};

// Column-major arrays with kLaplaceNodes rows. `tilted_mean` and `excess_variance` have a column
// for each axis, and `values` has one for each term.
struct HermiteTable {
  const double* tilted_mean;
  const double* excess_variance;
  double* values;
};

// Fills the columns of `table.values` for `terms`, starting at column `first`, and writes the sum
// of each new column to `sums`.
void ExtendHermite(const HermiteTable& table, std::span<const HermiteTerm> terms, int first,
                   double* sums);

// The form by_u u + by_v v + by_uv u v in two rates u and v.
struct Bilinear {
  double by_u;
  double by_v;
  double by_uv;
};

// One axis contributes the factor D^-1/2 exp(-N / D), with N = numerator and D = 1 + denominator.
struct LaplaceAxis {
  Bilinear numerator;
  Bilinear denominator;
};

struct LaplaceGrid {
  // Both arrays have kLaplaceNodes entries, and serve for both u and v. The rates ascend.
  const double* rates;
  const double* weights;
  // The offsets contribute the factor exp(-left_offset u - right_offset v).
  double left_offset;
  double right_offset;
  std::span<const LaplaceAxis> axes;
};

// The joint Laplace transform of two squared speeds at (u, v) is the product of the factors from
// the grid's offsets and axes. Returns its weighted sum over all pairs of rates.
double JointLaplace(const LaplaceGrid& grid);

}  // namespace curvegp::arc
