// One panel of the time integrals: its share of the mean, and its covariance with other panels.
#pragma once

#include <span>
#include <vector>

#include "curvegp/core/arc/integrand.h"
#include "curvegp/core/arc/refinement.h"
#include "curvegp/core/arc/slope_process.h"

namespace curvegp::arc {

// A double integral over two panels by the Kronrod rule. The errors are signed: they are how the
// value changes when the coarser Gauss rule is used on this panel, or on the other.
struct PanelPairIntegral {
  double value = 0;
  double own_error = 0;
  double other_error = 0;
};

// The integral of the integrand's mean over `range`, from its `marginals` at the Kronrod nodes.
IntegralEstimate IntegratePanelMean(const SlopeProcess& process, const Integrand& integrand,
                                    const Interval& range, std::span<const Marginal> marginals);

std::vector<Marginal> Marginals(const Integrand& integrand, std::span<const Slope> slopes);

// Keeps pointers to the process and the integrand, which must outlive it.
class Panel {
 public:
  // `sample` is at the Kronrod nodes of `range`.
  Panel(const SlopeProcess& process, const Integrand& integrand, const Interval& range,
        SlopeSample sample);

  const IntegralEstimate& mean() const { return mean_; }
  // The relative error in this panel's covariances that a corner of the speed beyond the outermost
  // nodes could cause.
  double relative_corner_error() const { return relative_corner_error_; }
  // The standard deviation that rounding alone would give this panel's integral.
  double RoundingStddev() const;
  // The number of doubles that the panel stores for its covariances with the observations.
  Index StoredDoubles() const;

  // False if the slopes on the two panels are practically independent. Much quicker than
  // Covariance.
  bool Correlates(const Panel& other) const;
  PanelPairIntegral Covariance(const Panel& other) const;
  PanelPairIntegral Variance() const;

 private:
  const SlopeProcess* process_;
  const Integrand* integrand_;
  Interval range_;
  SlopeSample sample_;
  // The slope at just three of the nodes, for the quick test in Correlates.
  SlopeSample probe_;
  std::vector<Marginal> marginals_;
  IntegralEstimate mean_;
  double relative_corner_error_;
  Slope rounding_;
  // The slope's largest standard deviation on the panel, along each axis.
  AxisArray stddev_;
};

}  // namespace curvegp::arc
