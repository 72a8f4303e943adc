#include "curvegp/core/process/quadrature.h"

#include <algorithm>
#include <cmath>

#include "boost/math/quadrature/gauss.hpp"
#include "boost/math/quadrature/gauss_kronrod.hpp"

namespace curvegp {
namespace {

// Boost lists the non-negative half of a rule on [-1, 1], from the centre outwards.
template <typename Half>
QuadratureRule FromBoostHalfRule(Index size) {
  QuadratureRule rule{ArrayX(size), ArrayX(size)};
  for (Index i = 0; i < std::ssize(Half::abscissa()); ++i) {
    const Index above = size / 2 + i;
    const Index below = size - 1 - above;
    rule.nodes[above] = (1 + Half::abscissa()[i]) / 2;
    rule.nodes[below] = (1 - Half::abscissa()[i]) / 2;
    rule.weights[above] = rule.weights[below] = Half::weights()[i] / 2;
  }
  return rule;
}

template <unsigned kSize>
const QuadratureRule& Gauss() {
  static const QuadratureRule rule =
      FromBoostHalfRule<boost::math::quadrature::gauss<double, kSize>>(kSize);
  return rule;
}

}  // namespace

ArrayX QuadratureRule::NodesIn(std::span<const Interval> panels) const {
  ArrayX all(nodes.size() * std::ssize(panels));
  for (Index i = 0; i < std::ssize(panels); ++i) {
    all.segment(i * nodes.size(), nodes.size()) = NodesIn(panels[i]);
  }
  return all;
}

ArrayX QuadratureRule::WeightsIn(std::span<const Interval> panels) const {
  ArrayX all(nodes.size() * std::ssize(panels));
  for (Index i = 0; i < std::ssize(panels); ++i) {
    all.segment(i * nodes.size(), nodes.size()) = panels[i].width() * weights;
  }
  return all;
}

const QuadratureRule& Kronrod15() {
  static const QuadratureRule rule =
      FromBoostHalfRule<boost::math::quadrature::gauss_kronrod<double, kKronrodNodes>>(
          kKronrodNodes);
  return rule;
}

const QuadratureRule& EmbeddedGauss7() {
  static const QuadratureRule rule = [] {
    QuadratureRule embedded{Kronrod15().nodes, ArrayX::Zero(kKronrodNodes)};
    embedded.weights(Eigen::seqN(1, 7, 2)) = Gauss<7>().weights;
    return embedded;
  }();
  return rule;
}

const QuadratureRule& Gauss14() { return Gauss<14>(); }
const QuadratureRule& Gauss20() { return Gauss<20>(); }

std::vector<Interval> SplitIntoPanels(const Interval& range, std::span<const double> breaks,
                                      double widest) {
  std::vector<Interval> panels;
  double start = range.from;
  const auto extend_to = [&](double end) {
    const int pieces = std::max(1, static_cast<int>(std::ceil((end - start) / widest)));
    for (int left = pieces; left > 0; --left) {
      panels.push_back({start, left == 1 ? end : start + (end - start) / left});
      start = panels.back().to;
    }
  };
  for (const double time : breaks) {
    if (time > start && time < range.to) extend_to(time);
  }
  extend_to(range.to);
  return panels;
}

std::vector<double> Knots(const TimeKernel& kernel, std::span<const EvaluationPoints> observed,
                          const Interval& range) {
  std::vector<double> knots;
  if (kernel.analytic()) return knots;
  for (const EvaluationPoints& group : observed) {
    for (const double time : group.times) {
      if (time > range.from && time < range.to) knots.push_back(time);
    }
  }
  std::ranges::sort(knots);
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
  return knots;
}

}  // namespace curvegp
