// The speed as Bewsher's thesis approximates it (6.135 to 6.195): the root of a gamma variable with
// the mean and variance of the squared speed. Exact only for an isotropic prior.
#pragma once

#include "curvegp/core/arc/integrand.h"

namespace curvegp::arc {

class NakagamiSpeed final : public Integrand {
 public:
  Marginal At(const Slope& slope) const override;
  double Covariance(const Marginal& left, const Marginal& right,
                    const AxisArray& covariance) const override;

  // The slope must have some variance.
  static double Density(const Slope& slope, double speed);
};

}  // namespace curvegp::arc
