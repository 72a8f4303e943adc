// The exact mean and covariance of the speed sqrt(Q), where Q = offset + |slope|^2.
// docs/arc-length.md derives both ways of computing the covariance.
#pragma once

#include <vector>

#include "curvegp/core/arc/integrand.h"
#include "curvegp/core/arc/laplace_sums.h"

namespace curvegp::arc {

// Writes sqrt(Q) as a sum of exponentials of Q, whose Gaussian expectations have closed forms. A
// covariance is then a Hermite series, sum_a c_a(t) c_a(t') rho^a, over multi-indices a of the
// axes' correlations rho: a few multiplications, since each time has its coefficients ready. Where
// that would converge slowly, it is a double sum over the exponentials.
class ExactSpeed final : public Integrand {
 public:
  explicit ExactSpeed(Index axes);

  Marginal At(const Slope& slope) const override;
  double Covariance(const Marginal& left, const Marginal& right,
                    const AxisArray& covariance) const override;

 private:
  // The terms are sorted by total degree, and those of degree n end at degree_ends_[n].
  std::vector<HermiteTerm> terms_;
  std::vector<int> degree_ends_;
};

}  // namespace curvegp::arc
