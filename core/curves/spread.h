// Where numbers lie and how far they scatter.
#pragma once

#include "curvegp/core/matrix.h"

namespace curvegp {

struct Spread {
  Vector mean;
  // Exactly 0 for a row that is constant but for rounding.
  Vector stddev;

  // 0 for a constant row, so that it drops out.
  Vector InverseStddev() const;
};

// Of each row, across the columns.
Spread SpreadOfRows(const MatrixView& values);

// Interpolates between the sorted values, of which there is at least one.
double Quantile(Vector values, double probability);

}  // namespace curvegp
