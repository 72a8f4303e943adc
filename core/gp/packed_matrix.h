#pragma once

#include <vector>

#include "curvegp/core/gp/simd.h"
#include "curvegp/core/matrix.h"

namespace curvegp {

// A constant matrix, laid out once for multiplying many times. BLAS would lay it out again in
// every call, which is most of the work for a small batch. Leading and trailing zeros in each band
// of rows cost nothing, so a triangular matrix takes half the time and memory.
class PackedMatrix {
 public:
  PackedMatrix() = default;
  explicit PackedMatrix(const MatrixView& dense);

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  // The number of entries that are stored.
  size_t size() const { return lines_.size() * simd::kLine; }

  // Each column of the product depends on that column of `right` alone, to the last bit.
  Matrix operator*(const MatrixView& right) const;
  void MultiplyInto(const MatrixView& right, Eigen::Ref<Matrix> product) const;

  Matrix Dense() const;

 private:
  struct Panel {
    Index first_row;
    Index rows;
    Index first_column;
    Index columns;
    size_t first_line;
  };

  // A vector that straddles two cache lines takes twice as long to load.
  struct alignas(simd::kLine * sizeof(double)) Line {
    double entries[simd::kLine];
  };

  const double* Entries(const Panel& panel) const;

  Index rows_ = 0;
  Index cols_ = 0;
  std::vector<Panel> panels_;
  std::vector<Line> lines_;
};

}  // namespace curvegp
