// Rules for integrals over time, and the panels that they are applied to.
#pragma once

#include <span>
#include <vector>

#include "curvegp/core/process/time_kernel.h"

namespace curvegp {

struct Interval {
  double from = 0;
  double to = 0;

  double width() const { return to - from; }
};

// A quadrature rule on [0, 1], with ascending nodes.
struct QuadratureRule {
  ArrayX nodes = {};
  ArrayX weights = {};

  ArrayX NodesIn(const Interval& panel) const { return panel.from + panel.width() * nodes; }
  // The nodes of every panel, one panel after the other.
  ArrayX NodesIn(std::span<const Interval> panels) const;
  ArrayX WeightsIn(std::span<const Interval> panels) const;
};

inline constexpr Index kKronrodNodes = 15;

const QuadratureRule& Kronrod15();
// The seven-point Gauss rule, on the nodes of Kronrod15: every other weight is zero.
const QuadratureRule& EmbeddedGauss7();
const QuadratureRule& Gauss14();
const QuadratureRule& Gauss20();

// Covers `range` with panels no wider than `widest`, which also end at each of the ascending
// `breaks` inside it.
std::vector<Interval> SplitIntoPanels(const Interval& range, std::span<const double> breaks,
                                      double widest);

// Where a posterior is not analytic: the ascending times of the observations inside `range`, or
// none if the kernel is analytic.
std::vector<double> Knots(const TimeKernel& kernel, std::span<const EvaluationPoints> observed,
                          const Interval& range);

}  // namespace curvegp
