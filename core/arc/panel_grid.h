// The double integral of a covariance over time, as a sum over pairs of panels.
#pragma once

#include <span>
#include <vector>

#include "curvegp/core/arc/panel.h"
#include "curvegp/core/arc/refinement.h"

namespace curvegp::arc {

// Caches the integral of each pair of panels, so splitting a panel costs only the pairs of its
// halves.
class PanelGrid {
 public:
  // All three arguments must outlive the grid.
  PanelGrid(const SlopeProcess& process, const Integrand& integrand, const Cancelled& cancelled)
      : process_(process), integrand_(integrand), cancelled_(cancelled) {}

  // Makes a panel for each of `ranges`. Call it before any other method.
  absl::Status Initialize(std::span<const Interval> ranges);

  absl::Status RefineMean(Refiner refiner);
  absl::Status RefineVariance(Refiner refiner);
  // The mean of the integral from the start to each of the ascending `stops`, which must be ends of
  // panels.
  std::vector<IntegralEstimate> MeansUpTo(std::span<const double> stops) const;
  // The variance up to each of `stops`. Valid only if no panel was split since RefineVariance.
  std::vector<IntegralEstimate> VariancesUpTo(std::span<const double> stops) const;

 private:
  struct Block {
    size_t other_id;
    PanelPairIntegral sum;
  };

  struct Cell {
    Interval range;
    // Ids increase in order of creation, so an older cell has a smaller one.
    size_t id;
    Panel panel;
    // The cell's integrals with itself and with the older cells that it correlates with. Empty
    // until the variance is needed.
    std::vector<Block> blocks = {};
    double rounding_stddev = 0;
  };

  absl::StatusOr<std::vector<Cell>> MakeCells(std::span<const Interval> ranges);
  absl::Status FillBlocks();
  // Calls visit(i, j, sum) with the positions of each pair of cells, once for the pair.
  template <typename Visit>
  void ForEachBlock(Visit visit) const;
  std::vector<IntegralEstimate> MeanByCell() const;
  std::vector<IntegralEstimate> VarianceByCell() const;
  std::vector<IntegralEstimate> Accumulate(std::span<const IntegralEstimate> steps,
                                           std::span<const double> stops) const;

  const SlopeProcess& process_;
  const Integrand& integrand_;
  const Cancelled& cancelled_;
  std::vector<Cell> cells_;
  size_t made_ = 0;
};

}  // namespace curvegp::arc
