// Adaptive quadrature: split the panels with the largest errors until the total is small.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "curvegp/core/process/quadrature.h"
#include "curvegp/core/status.h"

namespace curvegp::arc {

struct Estimate {
  double value = 0;
  // Of the quadrature, which smaller panels reduce.
  double error = 0;
  // Of the arithmetic, which they do not.
  double rounding = 0;

  Estimate& operator+=(const Estimate& other) {
    value += other.value;
    error += other.error;
    rounding += other.rounding;
    return *this;
  }
};

// From an integrand's `values` at the Kronrod nodes of `range`.
Estimate ApplyKronrod(const Interval& range, const ArrayX& values);

// Those of the ascending `knots` that lie strictly within `range`.
std::span<const double> Inside(std::span<const double> knots, const Interval& range);

// Decides, round after round, which panels to split.
class Refiner {
 public:
  // Panels are split at `knots`, where they contain any. `tolerance` is relative.
  Refiner(double tolerance, std::span<const double> knots, size_t most_panels)
      : tolerance_(tolerance), knots_(knots), most_panels_(most_panels) {}

  // `panels` have a `range`, and stay in order. `assess` turns them into an Estimate for each, and
  // `make` turns intervals into new ones. Both return a StatusOr.
  template <typename Panel, typename Make, typename Assess>
  absl::Status Refine(std::vector<Panel>& panels, Make make, Assess assess) {
    while (true) {
      CURVEGP_ASSIGN_OR_RETURN(const std::vector<Estimate> estimates, assess(panels));
      CURVEGP_ASSIGN_OR_RETURN(const std::vector<size_t> worst, Worst(estimates));
      if (worst.empty()) return absl::OkStatus();
      std::vector<Interval> halves;
      for (const size_t i : worst) Split(panels[i].range, halves);
      CURVEGP_ASSIGN_OR_RETURN(std::vector<Panel> made, make(halves));
      for (size_t i = 0; i < worst.size(); ++i) {
        panels[worst[i]] = std::move(made[2 * i]);
        panels.push_back(std::move(made[2 * i + 1]));
      }
      std::ranges::sort(panels, {}, [](const Panel& panel) {
        return std::pair(panel.range.from, panel.range.to);
      });
    }
  }

 private:
  // None when the error is small enough, or has stopped falling.
  absl::StatusOr<std::vector<size_t>> Worst(std::span<const Estimate> estimates);
  void Split(const Interval& range, std::vector<Interval>& halves) const;

  double tolerance_;
  std::span<const double> knots_;
  size_t most_panels_;
  // As they were when the error last halved.
  double best_error_ = HUGE_VAL;
  size_t panels_at_best_ = 0;
};

}  // namespace curvegp::arc
