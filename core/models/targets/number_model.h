#pragma once

#include <vector>

#include "curvegp/core/models/member.h"
#include "curvegp/core/models/targets/beliefs.h"
#include "curvegp/core/models/targets/readout.h"

namespace curvegp {

// Predicts a number by an average of Gaussian processes.
struct NumberModel {
  Readout readout;
  // Heaviest first. The weights sum to 1.
  std::vector<Member> members;

  // Of one new measurement, on the members' scale.
  double NoiseVariance() const;

  Beliefs Predict(const Layout& layout, const Matrix& inputs) const;
  Belief BeliefAt(const Beliefs& beliefs, Index sample) const;
};

}  // namespace curvegp
