#include "curvegp/core/gp/packed_matrix.h"

#include <algorithm>

#include "curvegp/core/gp/simd.h"

namespace curvegp {
namespace {

using PanelEntries = Eigen::Matrix<double, simd::kPanelRows, Eigen::Dynamic>;

}  // namespace

PackedMatrix::PackedMatrix(const MatrixView& dense) : rows_(dense.rows()), cols_(dense.cols()) {
  size_t size = 0;
  for (Index row = 0; row < rows_; row += simd::kPanelRows) {
    const auto band = dense.middleRows(row, std::min(simd::kPanelRows, rows_ - row));
    Index first = 0;
    Index end = cols_;
    while (first < end && band.col(first).isZero(0)) ++first;
    while (first < end && band.col(end - 1).isZero(0)) --end;
    panels_.push_back({row, band.rows(), first, end - first, size});
    size += simd::kPanelRows * (end - first);
  }
  entries_.resize(size);
  for (const Panel& panel : panels_) {
    PanelEntries::Map(entries_.data() + panel.offset, simd::kPanelRows, panel.columns)
        .topRows(panel.rows) =
        dense.block(panel.first_row, panel.first_column, panel.rows, panel.columns);
  }
}

Matrix PackedMatrix::operator*(const MatrixView& right) const {
  Matrix product(rows_, right.cols());
  MultiplyInto(right, product);
  return product;
}

void PackedMatrix::MultiplyInto(const MatrixView& right, Eigen::Ref<Matrix> product) const {
  if (product.size() == 0) return;
  for (const Panel& panel : panels_) {
    simd::Multiply({.panel = entries_.data() + panel.offset,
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
        PanelEntries::Map(entries_.data() + panel.offset, simd::kPanelRows, panel.columns)
            .topRows(panel.rows);
  }
  return dense;
}

}  // namespace curvegp
