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

struct IntegralEstimate {
  double value = 0;
  // The quadrature error, which smaller panels reduce.
  double error = 0;
  // The rounding error, which smaller panels do not reduce.
  double rounding = 0;

  IntegralEstimate& operator+=(const IntegralEstimate& other) {
    value += other.value;
    error += other.error;
    rounding += other.rounding;
    return *this;
  }
};

// Estimates the integral over `range` from the integrand's `values` at its Kronrod nodes.
IntegralEstimate ApplyKronrod(const Interval& range, const ArrayX& values);

// Those of the ascending `knots` that lie strictly within `range`.
std::span<const double> KnotsInside(std::span<const double> knots, const Interval& range);

// Decides, round after round, which panels to split.
class Refiner {
 public:
  // Panels are split at `knots`, where they contain any. `tolerance` is relative.
  Refiner(double tolerance, std::span<const double> knots, size_t most_panels)
      : tolerance_(tolerance), knots_(knots), most_panels_(most_panels) {}

  // Splits `panels` until their total error is small enough. Each needs a `range` member, by which
  // they stay sorted. `estimate_panels` maps panels to an IntegralEstimate for each, and
  // `make_panels` maps intervals to new panels. Both return a StatusOr.
  template <typename Panel, typename MakePanels, typename EstimatePanels>
  absl::Status Refine(std::vector<Panel>& panels, MakePanels make_panels,
                      EstimatePanels estimate_panels) {
    while (true) {
      CURVEGP_ASSIGN_OR_RETURN(const std::vector<IntegralEstimate> estimates,
                               estimate_panels(panels));
      CURVEGP_ASSIGN_OR_RETURN(const std::vector<size_t> worst, PanelsToSplit(estimates));
      if (worst.empty()) return absl::OkStatus();
      std::vector<Interval> halves;
      for (const size_t i : worst) Split(panels[i].range, halves);
      CURVEGP_ASSIGN_OR_RETURN(std::vector<Panel> made, make_panels(halves));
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
  // The indices of the panels with the largest errors. Empty when the total error is small enough,
  // or has stopped falling.
  absl::StatusOr<std::vector<size_t>> PanelsToSplit(std::span<const IntegralEstimate> estimates);
  void Split(const Interval& range, std::vector<Interval>& halves) const;

  double tolerance_;
  std::span<const double> knots_;
  size_t most_panels_;
  // The total error and the number of panels when the error last halved, to detect a stall.
  double best_error_ = HUGE_VAL;
  size_t panels_at_best_ = 0;
};

}  // namespace curvegp::arc
