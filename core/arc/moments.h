// The mean and variance of an integrand's integral along the curve.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/arc/arc_length.h"
#include "curvegp/core/arc/integrand.h"
#include "curvegp/core/arc/refinement.h"

namespace curvegp::arc {

// Relative bounds on the error of the Gauss rule. The Kronrod rule gives the answer, and is closer.
struct Tolerances {
  double mean = 7e-7;
  double variance = 5e-5;
};

// Refuses a curve that spans too many length scales.
absl::Status CheckLengthscaleLimit(const SlopeProcess& process);

// The moments of the integral from the start to each of the ascending `stops`. The last stop must
// be the process's duration.
absl::StatusOr<std::vector<Moments>> IntegrateMoments(const SlopeProcess& process,
                                                      const Integrand& integrand,
                                                      std::span<const double> stops,
                                                      const Tolerances& tolerances,
                                                      const Cancelled& cancelled);

// The mean of the integral over the whole curve, without the cost of its variance.
absl::StatusOr<double> IntegrateMean(const SlopeProcess& process, const Integrand& integrand,
                                     const Cancelled& cancelled);

// The integral along the mean curve, which has no uncertainty, up to each of the ascending `stops`.
absl::StatusOr<std::vector<double>> IntegrateAlongMean(const SlopeProcess& process,
                                                       const Integrand& integrand,
                                                       std::span<const double> stops,
                                                       const Cancelled& cancelled);

}  // namespace curvegp::arc
