#include "curvegp/core/arc/panel_grid.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace curvegp::arc {
namespace {

// This many panels share one triangular solve.
constexpr size_t kBatch = 32;
// 1 GiB of doubles.
constexpr Index kMaxStoredDoubles = Index{1} << 27;

}  // namespace

absl::StatusOr<std::vector<PanelGrid::Cell>> PanelGrid::MakeCells(
    std::span<const Interval> ranges) {
  Index stored_doubles = 0;
  for (const Cell& cell : cells_) stored_doubles += cell.panel.StoredDoubles();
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
      stored_doubles += cells.back().panel.StoredDoubles();
    }
    if (stored_doubles > kMaxStoredDoubles) {
      return InvalidArgument(
          "the curve needs more than the limit of 1 GiB. Take a shorter interval, or thin the "
          "observations.");
    }
  }
  return cells;
}

absl::Status PanelGrid::Initialize(std::span<const Interval> ranges) {
  CURVEGP_ASSIGN_OR_RETURN(cells_, MakeCells(ranges));
  return absl::OkStatus();
}

absl::Status PanelGrid::RefineMean(Refiner refiner) {
  return refiner.Refine(
      cells_, [&](std::span<const Interval> ranges) { return MakeCells(ranges); },
      [&](std::span<const Cell>) -> absl::StatusOr<std::vector<IntegralEstimate>> {
        return MeanByCell();
      });
}

absl::Status PanelGrid::RefineVariance(Refiner refiner) {
  return refiner.Refine(
      cells_, [&](std::span<const Interval> ranges) { return MakeCells(ranges); },
      [&](std::span<const Cell>) -> absl::StatusOr<std::vector<IntegralEstimate>> {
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

std::vector<IntegralEstimate> PanelGrid::MeanByCell() const {
  std::vector<IntegralEstimate> means;
  for (const Cell& cell : cells_) means.push_back(cell.panel.mean());
  return means;
}

std::vector<IntegralEstimate> PanelGrid::VarianceByCell() const {
  std::vector<IntegralEstimate> rows(cells_.size());
  // Along a row the errors keep their signs, since covariances cancel and their errors with them.
  ForEachBlock([&](size_t i, size_t j, const PanelPairIntegral& sum) {
    rows[i] += {sum.value, (i == j ? 1 : 2) * sum.own_error};
    if (i != j) rows[j] += {sum.value, 2 * sum.other_error};
  });
  double stddev = 0;
  for (const Cell& cell : cells_) stddev += cell.rounding_stddev;
  // Rounding errors at different nodes are independent, so most of their sum cancels too.
  stddev /= std::sqrt(static_cast<double>(cells_.size()) * kKronrodNodes);
  // Knots fall anywhere between the nodes, so the quadrature errors of panels that hold them are
  // independent and mostly cancel as well.
  const auto has_knots = [&](const Cell& cell) {
    return !KnotsInside(process_.knots(), cell.range).empty();
  };
  const double independent = std::min(1.0, 2 / std::sqrt(std::ranges::count_if(cells_, has_knots)));
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].error = std::abs(rows[i].error) * (has_knots(cells_[i]) ? independent : 1) +
                    cells_[i].panel.relative_corner_error() * std::abs(rows[i].value);
    rows[i].rounding = stddev * cells_[i].rounding_stddev;
  }
  return rows;
}

std::vector<IntegralEstimate> PanelGrid::Accumulate(std::span<const IntegralEstimate> steps,
                                                    std::span<const double> stops) const {
  std::vector<IntegralEstimate> totals;
  IntegralEstimate running;
  size_t i = 0;
  for (const double stop : stops) {
    for (; i < cells_.size() && cells_[i].range.to <= stop; ++i) running += steps[i];
    totals.push_back(running);
  }
  return totals;
}

std::vector<IntegralEstimate> PanelGrid::MeansUpTo(std::span<const double> stops) const {
  return Accumulate(MeanByCell(), stops);
}

std::vector<IntegralEstimate> PanelGrid::VariancesUpTo(std::span<const double> stops) const {
  std::vector<IntegralEstimate> steps = VarianceByCell();
  for (IntegralEstimate& step : steps) step.value = 0;
  ForEachBlock([&](size_t i, size_t j, const PanelPairIntegral& sum) {
    steps[std::max(i, j)].value += (i == j ? 1 : 2) * sum.value;
  });
  return Accumulate(steps, stops);
}

}  // namespace curvegp::arc
