#include "curvegp/core/gp/posterior.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// With B the group's block of K^-1, its residuals are B^-1 weights and their covariance is B^-1.
absl::StatusOr<Marginals> HoldOut(const Matrix& whitener, const Vector& targets,
                                  const Vector& weights, const Groups& groups) {
  Marginals held_out{targets, Vector(targets.size())};
  for (const std::vector<Index>& group : groups) {
    const Matrix columns = whitener(Eigen::all, group);
    CURVEGP_ASSIGN_OR_RETURN(Cholesky block, Cholesky::Factor(columns.transpose() * columns));
    const Matrix covariance = std::move(block).Inverse();
    held_out.mean(group) -= covariance * Vector(weights(group));
    held_out.variance(group) = covariance.diagonal();
  }
  return held_out;
}

}  // namespace

Marginals Posterior::Predict(const Matrix& cross, const Vector& prior_variance) const {
  const Matrix whitened = whitener_ * cross;
  Marginals marginals{Vector(cross.cols()), Vector(cross.cols())};
  for (Index j = 0; j < cross.cols(); ++j) {
    marginals.mean[j] = weights_.dot(cross.col(j));
    marginals.variance[j] = std::max(prior_variance[j] - whitened.col(j).squaredNorm(), 0.0);
  }
  return marginals;
}

absl::StatusOr<Conditioned> Condition(Matrix covariance, const Vector& targets,
                                      const Groups& groups) {
  CURVEGP_ASSIGN_OR_RETURN(const Cholesky cholesky, Cholesky::Factor(std::move(covariance)));
  const Vector weights = cholesky.Solve(targets);
  const Matrix whitener = cholesky.InverseLower();
  CURVEGP_ASSIGN_OR_RETURN(Marginals held_out, HoldOut(whitener, targets, weights, groups));
  return Conditioned{Posterior(weights, whitener),
                     NegativeLogLikelihood(cholesky, targets, weights), std::move(held_out)};
}

double NegativeLogLikelihood(const Cholesky& cholesky, const Vector& targets,
                             const Vector& weights) {
  const double constant = static_cast<double>(targets.size()) * std::log(2 * std::numbers::pi);
  return (targets.dot(weights) + cholesky.LogDeterminant() + constant) / 2;
}

}  // namespace curvegp
