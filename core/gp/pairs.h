// The geometry that kernels are functions of, for every pair from two sets of points.
#pragma once

#include "curvegp/core/gp/packed_matrix.h"
#include "curvegp/core/matrix.h"

namespace curvegp {

using Array = Eigen::ArrayXXd;

// Points, one per column, made ready to be compared with many others.
class Points {
 public:
  explicit Points(Matrix coordinates);

  Index dimension() const { return coordinates_.rows(); }
  Index size() const { return coordinates_.cols(); }
  const Matrix& coordinates() const { return coordinates_; }

 private:
  friend class Pairs;

  Matrix coordinates_;
  PackedMatrix transposed_;
  Vector squared_norms_;
};

// Entry (i, j) of each array is about a_i and b_j. Arrays are computed when first asked for.
// Keeps references to the points.
class Pairs {
 public:
  Pairs(const Points& a, const MatrixView& b) : Pairs(a, b, 0, a.dimension()) {}
  // Sees only one coordinate of the points.
  Pairs(const Points& a, const MatrixView& b, Index coordinate) : Pairs(a, b, coordinate, 1) {}

  Index rows() const { return a_.size(); }
  Index cols() const { return b_.cols(); }
  Index dimension() const { return dimension_; }

  const Array& inner_products();
  const Array& squared_distances();
  // a_i - b_j along the k-th coordinate that is seen.
  Array Differences(Index k) const;

  // The derivatives of some scalar with respect to the arrays above; empty where they are zero.
  struct Adjoint {
    Array inner_products;
    Array squared_distances;
    std::vector<Array> differences;
  };

  // Adds that scalar's derivatives with respect to the points' coordinates.
  void Pullback(Adjoint adjoint, Matrix& a_gradient, Matrix& b_gradient) const;

 private:
  Pairs(const Points& a, const MatrixView& b, Index first, Index dimension)
      : a_(a), b_(b), first_(first), dimension_(dimension) {}

  const Points& a_;
  const MatrixView b_;
  const Index first_;
  const Index dimension_;
  Array inner_products_;
  Array squared_distances_;
};

// sum += term, where an empty sum stands for zero.
void Accumulate(Array& sum, Array term);

}  // namespace curvegp
