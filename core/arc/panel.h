// One panel of the time integrals: its share of the mean, and its covariance with other panels.
#pragma once

#include <span>
#include <vector>

#include "curvegp/core/arc/integrand.h"
#include "curvegp/core/arc/refinement.h"
#include "curvegp/core/arc/slope_process.h"

namespace curvegp::arc {

// An integral over two panels by the Kronrod rule, and how it changes when the coarser Gauss rule
// is used on this panel or on the other.
struct BlockSum {
  double value = 0;
  double own_change = 0;
  double other_change = 0;
};

// The integral of the integrand's mean over `range`, from its `marginals` at the Kronrod nodes.
Estimate MeanOver(const SlopeProcess& process, const Integrand& integrand, const Interval& range,
                  std::span<const Marginal> marginals);

std::vector<Marginal> Marginals(const Integrand& integrand, std::span<const Slope> slopes);

// Refers to its process and integrand, which must outlive it.
class Panel {
 public:
  // `sample` is at the Kronrod nodes of `range`.
  Panel(const SlopeProcess& process, const Integrand& integrand, const Interval& range,
        SlopeSample sample);

  const Estimate& mean() const { return mean_; }
  // The share of its covariances that a corner beyond the outermost nodes could change.
  double hidden_share() const { return hidden_share_; }
  // The standard deviation that rounding alone would give this panel's integral.
  double RoundingStddev() const;
  // The number of doubles that it holds about the observations.
  Index Footprint() const;

  // False if the slopes on the two are as good as independent. Much quicker than Covariance.
  bool Correlates(const Panel& other) const;
  BlockSum Covariance(const Panel& other) const;
  BlockSum Variance() const;

 private:
  const SlopeProcess* process_;
  const Integrand* integrand_;
  Interval range_;
  SlopeSample sample_;
  // At three of the nodes.
  SlopeSample probe_;
  std::vector<Marginal> marginals_;
  Estimate mean_;
  double hidden_share_;
  Slope rounding_;
  // The largest on the panel, along each axis.
  AxisArray stddev_;
};

}  // namespace curvegp::arc
