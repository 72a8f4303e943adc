#pragma once

#include "curvegp/core/matrix.h"

namespace curvegp {

struct Eigenpairs {
  // Descending.
  Vector values;
  // One per column, with its largest entry positive so that results do not flip between runs.
  Matrix vectors;
};

// The lower triangle of the columns' inner products.
Matrix GramOfColumns(const auto& columns) {
  Matrix gram = Matrix::Zero(columns.cols(), columns.cols());
  gram.selfadjointView<Eigen::Lower>().rankUpdate(columns.transpose());
  return gram;
}

// Of a finite, positive semi-definite matrix, of which the lower triangle is read: at most `limit`
// pairs, and only those above `cutoff` times the largest eigenvalue. A zero matrix has none.
Eigenpairs LeadingEigenpairs(Matrix symmetric, Index limit, double cutoff);

}  // namespace curvegp
