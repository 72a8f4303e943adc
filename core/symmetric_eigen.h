#pragma once

#include "curvegp/core/matrix.h"

namespace curvegp {

struct Eigenpairs {
  // Descending.
  Vector values;
  // One per column, with its largest entry positive so that results do not flip between runs.
  Matrix vectors;
};

// Of a finite, positive semi-definite matrix, of which the lower triangle is read: at most `limit`
// pairs, and only those above `cutoff` times the largest eigenvalue. A zero matrix has none.
Eigenpairs LeadingEigenpairs(Matrix symmetric, Index limit, double cutoff);

}  // namespace curvegp
