// Quantiles and tail probabilities of the length.
#pragma once

#include "absl/status/statusor.h"
#include "curvegp/core/arc/arc_length.h"
#include "curvegp/core/arc/slope_process.h"

namespace curvegp::arc {

// The lengths of quasi-random paths give the distribution's shape. They are then transformed to
// match the known mean and variance, which removes most of the error of sampling and of the time
// grid.
class LengthDistribution {
 public:
  static absl::StatusOr<LengthDistribution> Sample(const SlopeProcess& process,
                                                   const Moments& moments,
                                                   const Cancelled& cancelled);

  ArcLengthItem Quantile(double level) const;
  ArcLengthItem Exceedance(double threshold) const;

 private:
  double At(double level) const;
  static double StandardError(double probability);

  // The sampled lengths, in ascending order.
  ArrayX lengths_;
};

}  // namespace curvegp::arc
