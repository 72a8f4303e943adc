#include "curvegp/core/gp/packed_matrix.h"

namespace curvegp {

PackedMatrix::PackedMatrix(const MatrixView& dense) : rows_(dense.rows()), cols_(dense.cols()) {
  size_t lines = 0;
  for (Index row = 0; row < rows_; row += panels_.back().rows) {
    // The short panel comes first, where a lower triangle is narrow.
    const auto band = dense.middleRows(row, (rows_ - row - 1) % simd::kPanelRows + 1);
    Index first = 0;
    Index end = cols_;
    while (first < end && band.col(first).isZero(0)) ++first;
    while (first < end && band.col(end - 1).isZero(0)) --end;
    panels_.push_back({row, band.rows(), first, end - first, lines});
    lines += simd::Padded(band.rows()) / simd::kLine * (end - first);
  }
  lines_.resize(lines);
  for (const Panel& panel : panels_) {
    Matrix::Map(const_cast<double*>(Entries(panel)), simd::Padded(panel.rows), panel.columns)
        .topRows(panel.rows) =
        dense.block(panel.first_row, panel.first_column, panel.rows, panel.columns);
  }
}

const double* PackedMatrix::Entries(const Panel& panel) const {
  return reinterpret_cast<const double*>(lines_.data() + panel.first_line);
}

Matrix PackedMatrix::operator*(const MatrixView& right) const {
  Matrix product(rows_, right.cols());
  MultiplyInto(right, product);
  return product;
}

void PackedMatrix::MultiplyInto(const MatrixView& right, Eigen::Ref<Matrix> product) const {
  if (product.size() == 0) return;
  for (const Panel& panel : panels_) {
    simd::Multiply({.panel = Entries(panel),
                    .depth = panel.columns,
                    .right = right.data() + panel.first_column,
                    .right_stride = right.outerStride(),
                    .columns = right.cols(),
                    .product = product.data() + panel.first_row,
                    .product_stride = product.outerStride(),
                    .rows = panel.rows});
  }
}

Matrix PackedMatrix::Dense() const {
  Matrix dense = Matrix::Zero(rows_, cols_);
  for (const Panel& panel : panels_) {
    dense.block(panel.first_row, panel.first_column, panel.rows, panel.columns) =
        Matrix::Map(Entries(panel), simd::Padded(panel.rows), panel.columns).topRows(panel.rows);
  }
  return dense;
}

}  // namespace curvegp
