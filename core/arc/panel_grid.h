// The double integral of a covariance over time, as a sum over pairs of panels.
#pragma once

#include <span>
#include <vector>

#include "curvegp/core/arc/panel.h"
#include "curvegp/core/arc/refinement.h"

namespace curvegp::arc {

// Remembers each pair, so splitting a panel costs only the pairs of its halves.
class PanelGrid {
 public:
  // All three must outlive it.
  PanelGrid(const SlopeProcess& process, const Integrand& integrand, const Cancelled& cancelled)
      : process_(process), integrand_(integrand), cancelled_(cancelled) {}

  // Call this first.
  absl::Status Cover(std::span<const Interval> ranges);

  absl::Status RefineMean(Refiner refiner);
  absl::Status RefineVariance(Refiner refiner);
  // From the start to each of the ascending `stops`, which are ends of panels.
  std::vector<Estimate> MeansUpTo(std::span<const double> stops) const;
  // The same, right after RefineVariance.
  std::vector<Estimate> VariancesUpTo(std::span<const double> stops) const;

 private:
  struct Block {
    size_t other_id;
    BlockSum sum;
  };

  struct Cell {
    Interval range;
    // Counts up as cells are made.
    size_t id;
    Panel panel;
    // With itself and the older cells that it correlates with. Empty until it is needed.
    std::vector<Block> blocks = {};
    double rounding_stddev = 0;
  };

  absl::StatusOr<std::vector<Cell>> Make(std::span<const Interval> ranges);
  absl::Status FillBlocks();
  // Calls visit(i, j, sum) with the positions of each pair of cells, once for the pair.
  template <typename Visit>
  void ForEachBlock(Visit visit) const;
  std::vector<Estimate> MeanByCell() const;
  std::vector<Estimate> VarianceByCell() const;
  std::vector<Estimate> Accumulate(std::span<const Estimate> steps,
                                   std::span<const double> stops) const;

  const SlopeProcess& process_;
  const Integrand& integrand_;
  const Cancelled& cancelled_;
  std::vector<Cell> cells_;
  size_t made_ = 0;
};

}  // namespace curvegp::arc
