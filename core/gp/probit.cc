#include "curvegp/core/gp/probit.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "boost/math/tools/minima.hpp"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// Below this margin the normal distribution underflows.
constexpr double kWorstMargin = -30;
// A label that is no surprise has a site of nearly infinite variance, from which its cavity could
// not be told apart.
constexpr double kWeakestSite = 1e-6;
constexpr double kFirstStep = 0.8;

double NormalCdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

// In natural parameters, in which steps are damped.
struct Sites {
  Eigen::ArrayXd precision;
  // The precision times the mean.
  Eigen::ArrayXd pull;
};

// The sites that give each cavity the mean and variance that its label would.
Sites MatchMoments(const Vector& labels, const Cavities& cavities) {
  const auto& [mean, variance] = cavities.latent;
  Sites sites{Eigen::ArrayXd(labels.size()), Eigen::ArrayXd(labels.size())};
  for (Index i = 0; i < labels.size(); ++i) {
    const double total = variance[i] + cavities.noise_variance;
    const double z = std::max(labels[i] * mean[i] / std::sqrt(total), kWorstMargin);
    const double hazard = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi) / NormalCdf(z);
    const double shrinkage = std::max(hazard * (z + hazard), kWeakestSite);
    sites.precision[i] = 1 / (total / shrinkage - variance[i]);
    sites.pull[i] = sites.precision[i] * (mean[i] + labels[i] * std::sqrt(total) / (z + hazard));
  }
  return sites;
}

double Change(const Sites& from, const Sites& to) {
  const auto share = [](const Eigen::ArrayXd& a, const Eigen::ArrayXd& b) {
    return (a - b).abs().sum() / a.abs().max(b.abs()).sum();
  };
  return std::max(share(from.precision, to.precision), share(from.pull, to.pull));
}

// With a weak prior, as labels that are all predicted right would ask for no noise at all.
double BestNoise(const Vector& labels, const Marginals& held_out) {
  constexpr double kUsualLog = -3;
  constexpr double kPriorStddev = 2.5;
  constexpr int kBits = 10;
  const auto loss = [&](double log_noise) {
    return ProbitLoss(labels, Margins(held_out, std::exp(log_noise))) +
           std::pow((log_noise - kUsualLog) / kPriorStddev, 2) / 2;
  };
  return std::exp(boost::math::tools::brent_find_minima(loss, -10.0, 3.0, kBits).first);
}

absl::StatusOr<Conditioned> ConditionLatent(const Solver& solver, const Observations& sites,
                                            const Groups& groups) {
  CURVEGP_ASSIGN_OR_RETURN(Conditioned conditioned, solver.Condition(sites, groups));
  Vector& variance = conditioned.held_out.variance;
  variance = (variance - sites.variances.row * sites.noise.inflation).cwiseMax(0);
  return conditioned;
}

}  // namespace

absl::StatusOr<Propagation> Propagate(const Solver& solver, const Vector& labels,
                                      const Groups& groups, Cavities cavities,
                                      const PropagationOptions& options) {
  Groups alone;
  for (Index row = 0; row < labels.size(); ++row) alone.push_back({row});
  const bool grouped = groups.size() < alone.size();

  Sites sites = MatchMoments(labels, cavities);
  double step = kFirstStep;
  double last_change = HUGE_VAL;
  for (int sweep = 1;; ++sweep) {
    const double noise = cavities.noise_variance;
    Observations observed{sites.pull / sites.precision, {1 / (noise * sites.precision)}, {noise}};
    CURVEGP_ASSIGN_OR_RETURN(Conditioned conditioned, ConditionLatent(solver, observed, alone));
    cavities.latent = conditioned.held_out;
    const auto hold_out = [&]() -> absl::Status {
      if (!grouped) return absl::OkStatus();
      CURVEGP_ASSIGN_OR_RETURN(conditioned, ConditionLatent(solver, observed, groups));
      return absl::OkStatus();
    };
    if (options.fit_noise) {
      CURVEGP_RETURN_IF_ERROR(hold_out());
      cavities.noise_variance = BestNoise(labels, conditioned.held_out);
    }

    const Sites next = MatchMoments(labels, cavities);
    const double change = Change(sites, next);
    if (change < options.tolerance || sweep >= options.most_sweeps) {
      if (!options.fit_noise) CURVEGP_RETURN_IF_ERROR(hold_out());
      return Propagation{std::move(observed),
                         std::move(conditioned.posterior),
                         {std::move(cavities.latent), noise},
                         std::move(conditioned.held_out)};
    }
    // Rows that are nearly the same all answer the same surprise, and together overshoot.
    if (change > last_change) step = std::max(0.7 * step, 0.3);
    last_change = change;
    sites.precision += step * (next.precision - sites.precision);
    sites.pull += step * (next.pull - sites.pull);
  }
}

Vector Margins(const Marginals& latent, double noise_variance) {
  return latent.mean.binaryExpr(latent.variance, [&](double mean, double variance) {
    return mean / std::sqrt(variance + noise_variance);
  });
}

double ProbitLoss(const Vector& labels, const Vector& margins) {
  double loss = 0;
  for (Index i = 0; i < labels.size(); ++i) {
    loss -= std::log(NormalCdf(std::max(labels[i] * margins[i], kWorstMargin)));
  }
  return loss;
}

}  // namespace curvegp
