#include "curvegp/core/arc/panel_grid.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace curvegp::arc {
namespace {

// Panels that share one triangular solve.
constexpr size_t kBatch = 32;
// 1 GiB of doubles.
constexpr Index kLargestFootprint = Index{1} << 27;

}  // namespace

absl::StatusOr<std::vector<PanelGrid::Cell>> PanelGrid::Make(std::span<const Interval> ranges) {
  Index footprint = 0;
  for (const Cell& cell : cells_) footprint += cell.panel.Footprint();
  std::vector<Cell> cells;
  cells.reserve(ranges.size());
  for (size_t first = 0; first < ranges.size(); first += kBatch) {
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled_));
    const auto batch = ranges.subspan(first, std::min(kBatch, ranges.size() - first));
    const SlopeSample sample = process_.At(Kronrod15().NodesIn(batch));
    for (Index i = 0; i < std::ssize(batch); ++i) {
      cells.push_back({batch[i], made_++,
                       Panel(process_, integrand_, batch[i],
                             sample.Columns(i * kKronrodNodes, kKronrodNodes))});
      footprint += cells.back().panel.Footprint();
    }
    if (footprint > kLargestFootprint) {
      return InvalidArgument(
          "the curve needs more than the limit of 1 GiB. Take a shorter interval, or thin the "
          "observations.");
    }
  }
  return cells;
}

absl::Status PanelGrid::Cover(std::span<const Interval> ranges) {
  CURVEGP_ASSIGN_OR_RETURN(cells_, Make(ranges));
  return absl::OkStatus();
}

absl::Status PanelGrid::RefineMean(Refiner refiner) {
  return refiner.Refine(
      cells_, [&](std::span<const Interval> ranges) { return Make(ranges); },
      [&](std::span<const Cell>) -> absl::StatusOr<std::vector<Estimate>> { return MeanByCell(); });
}

absl::Status PanelGrid::RefineVariance(Refiner refiner) {
  return refiner.Refine(
      cells_, [&](std::span<const Interval> ranges) { return Make(ranges); },
      [&](std::span<const Cell>) -> absl::StatusOr<std::vector<Estimate>> {
        CURVEGP_RETURN_IF_ERROR(FillBlocks());
        return VarianceByCell();
      });
}

absl::Status PanelGrid::FillBlocks() {
  for (Cell& cell : cells_) {
    if (!cell.blocks.empty()) continue;
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled_));
    cell.rounding_stddev = cell.panel.RoundingStddev();
    cell.blocks.push_back({cell.id, cell.panel.Variance()});
    for (const Cell& other : cells_) {
      if (other.id < cell.id && cell.panel.Correlates(other.panel)) {
        cell.blocks.push_back({other.id, cell.panel.Covariance(other.panel)});
      }
    }
  }
  return absl::OkStatus();
}

template <typename Visit>
void PanelGrid::ForEachBlock(Visit visit) const {
  constexpr size_t kSplit = std::numeric_limits<size_t>::max();
  std::vector<size_t> positions(made_, kSplit);
  for (size_t i = 0; i < cells_.size(); ++i) positions[cells_[i].id] = i;
  for (size_t i = 0; i < cells_.size(); ++i) {
    for (const Block& block : cells_[i].blocks) {
      if (positions[block.other_id] != kSplit) visit(i, positions[block.other_id], block.sum);
    }
  }
}

std::vector<Estimate> PanelGrid::MeanByCell() const {
  std::vector<Estimate> means;
  for (const Cell& cell : cells_) means.push_back(cell.panel.mean());
  return means;
}

std::vector<Estimate> PanelGrid::VarianceByCell() const {
  std::vector<Estimate> rows(cells_.size());
  // Along a row the errors keep their signs, since covariances cancel and their errors with them.
  ForEachBlock([&](size_t i, size_t j, const BlockSum& sum) {
    rows[i] += {sum.value, (i == j ? 1 : 2) * sum.own_change};
    if (i != j) rows[j] += {sum.value, 2 * sum.other_change};
  });
  double stddev = 0;
  for (const Cell& cell : cells_) stddev += cell.rounding_stddev;
  // Rounding errors at different nodes are independent, so most of their sum cancels too.
  stddev /= std::sqrt(static_cast<double>(cells_.size()) * kKronrodNodes);
  // So are the errors of panels that hold knots, which fall anywhere between the nodes.
  const auto has_knots = [&](const Cell& cell) {
    return !Inside(process_.knots(), cell.range).empty();
  };
  const double independent = std::min(1.0, 2 / std::sqrt(std::ranges::count_if(cells_, has_knots)));
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].error = std::abs(rows[i].error) * (has_knots(cells_[i]) ? independent : 1) +
                    cells_[i].panel.hidden_share() * std::abs(rows[i].value);
    rows[i].rounding = stddev * cells_[i].rounding_stddev;
  }
  return rows;
}

std::vector<Estimate> PanelGrid::Accumulate(std::span<const Estimate> steps,
                                            std::span<const double> stops) const {
  std::vector<Estimate> totals;
  Estimate running;
  size_t i = 0;
  for (const double stop : stops) {
    for (; i < cells_.size() && cells_[i].range.to <= stop; ++i) running += steps[i];
    totals.push_back(running);
  }
  return totals;
}

std::vector<Estimate> PanelGrid::MeansUpTo(std::span<const double> stops) const {
  return Accumulate(MeanByCell(), stops);
}

std::vector<Estimate> PanelGrid::VariancesUpTo(std::span<const double> stops) const {
  std::vector<Estimate> steps = VarianceByCell();
  for (Estimate& step : steps) step.value = 0;
  ForEachBlock([&](size_t i, size_t j, const BlockSum& sum) {
    steps[std::max(i, j)].value += (i == j ? 1 : 2) * sum.value;
  });
  return Accumulate(steps, stops);
}

}  // namespace curvegp::arc
