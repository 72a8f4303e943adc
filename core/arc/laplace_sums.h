// The inner loops of ExactSpeed: sums over the rates of its exponentials, on the best vector
// instructions that the processor has.
#pragma once

#include <span>

namespace curvegp::arc {

// A multiple of every vector length.
inline constexpr int kLaplaceNodes = 24;

// A multi-index: that of `parent`, with one more along `axis`.
struct HermiteTerm {
  int axis = 0;
  int parent = 0;
  // One less along `axis` than the parent, if `power` is above 1.
  int grandparent = 0;
  int power = 0;
  // Of the recurrence for normalised Hermite polynomials.
  double parent_weight = 0;
  double grandparent_weight = 0;
};

// Each has a column of kLaplaceNodes: for each axis, for each axis, and for each term.
struct HermiteTable {
  const double* shift;
  const double* excess;
  double* values;
};

// Fills the columns of `terms`, of which the first is number `first`, and writes their sums.
void ExtendHermite(const HermiteTable& table, std::span<const HermiteTerm> terms, int first,
                   double* sums);

// by_u u + by_v v + by_uv u v.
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
  // kLaplaceNodes of each, for both u and v. The rates ascend.
  const double* rates;
  const double* weights;
  // These contribute exp(-left_offset u - right_offset v).
  double left_offset;
  double right_offset;
  std::span<const LaplaceAxis> axes;
};

// The joint Laplace transform of two squared speeds is the product of those factors. This is its
// weighted sum over all pairs (u, v).
double JointLaplace(const LaplaceGrid& grid);

}  // namespace curvegp::arc
