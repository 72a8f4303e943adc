#include "curvegp/core/gp/cholesky.h"
#include "curvegp/core/gp/gram.h"
#include "curvegp/core/gp/solver.h"
#include "curvegp/core/status.h"
#include "curvegp/core/symmetric_eigen.h"

namespace curvegp {
namespace {

// With B the group's block of K^-1, its residuals are B^-1 weights and their covariance is B^-1.
absl::StatusOr<Marginals> HoldOut(const Matrix& whitener, const Vector& targets,
                                  const Vector& weights, const Groups& groups) {
  Marginals held_out{targets, Vector::Zero(targets.size())};
  for (const std::vector<Index>& group : groups) {
    const Matrix columns = whitener(Eigen::indexing::all, group);
    CURVEGP_ASSIGN_OR_RETURN(Cholesky block, Cholesky::Factor(GramOfColumns(columns)));
    const Matrix covariance = std::move(block).Inverse();
    held_out.mean(group) -= covariance * Vector(weights(group));
    held_out.variance(group) = covariance.diagonal();
  }
  return held_out;
}

class Exact : public Solver {
 public:
  Exact(const std::vector<Kernel>& kernels, std::vector<Features> features)
      : covariance_(PriorCovariance(kernels, features)), mean_(Vector::Zero(covariance_.rows())) {
    for (Features& term : features) {
      if (term.mean.size() > 0) mean_ += term.mean;
      if (term.unexplained.size() > 0) covariance_.diagonal() += term.unexplained;
      basis_.emplace_back(std::move(term.values));
    }
  }

  const std::vector<Points>& basis() const override { return basis_; }

  absl::StatusOr<Conditioned> Condition(const Observations& observations,
                                        const Groups& groups) const override {
    Matrix covariance = covariance_;
    observations.noise.AddTo(observations.variances, covariance);
    CURVEGP_ASSIGN_OR_RETURN(Cholesky cholesky, Cholesky::Factor(std::move(covariance)));
    const Vector centered = observations.targets - mean_;
    const Vector weights = cholesky.Solve(centered);
    const double likelihood =
        NegativeLogDensity(centered.size(), centered.dot(weights), cholesky.LogDeterminant());
    const Matrix whitener = cholesky.InverseLower();
    CURVEGP_ASSIGN_OR_RETURN(Marginals held_out,
                             HoldOut(whitener, observations.targets, weights, groups));
    return Conditioned{Posterior(weights, whitener), likelihood, std::move(held_out)};
  }

 private:
  Matrix covariance_;
  Vector mean_;
  std::vector<Points> basis_;
};

}  // namespace

std::unique_ptr<Solver> ExactSolver(const std::vector<Kernel>& kernels,
                                    std::vector<Features> features) {
  return std::make_unique<Exact>(kernels, std::move(features));
}

}  // namespace curvegp
