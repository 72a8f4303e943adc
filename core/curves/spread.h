// Where numbers lie and how far they scatter.
#pragma once

#include "curvegp/core/matrix.h"

namespace curvegp {

struct Spread {
  Vector mean;
  // Exactly 0 for a row that is constant but for rounding.
  Vector stddev;

  // 1 / stddev, or 0 for a constant row, so that the row drops out.
  Vector InverseStddev() const;
};

// The mean and standard deviation of each row, across the columns.
Spread SpreadOfRows(const MatrixView& values);

// The quantile, by linear interpolation between the sorted `values`, which must not be empty.
double Quantile(Vector values, double probability);

// Among the largest `most_share` of positive `values`, finds the first that is over `jump` times
// the one below it, and returns that one. Without such a gap, or with under ten values, it is the
// largest.
double LargestBeforeJump(Vector values, double jump, double most_share);

}  // namespace curvegp
