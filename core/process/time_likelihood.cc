#include "curvegp/core/process/time_likelihood.h"

#include "curvegp/core/process/drift.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// K^-1, less the directions that the drift absorbs.
Matrix ProjectedInverse(DriftFit fit, const Matrix& drift) {
  if (drift.cols() == 0) return std::move(fit.cholesky).Inverse();
  const Matrix absorbed =
      fit.r.triangularView<Eigen::Upper>().solve<Eigen::OnTheRight>(fit.cholesky.Solve(drift));
  Matrix inverse = std::move(fit.cholesky).Inverse();
  inverse.noalias() -= absorbed * absorbed.transpose();
  return inverse;
}

}  // namespace

absl::StatusOr<Matrix> JitteredGram(const KernelExpression& kernel, const ObservationTable& table) {
  CURVEGP_ASSIGN_OR_RETURN(const TimeKernel compiled,
                           TimeKernel::Create(WithoutSpareVariances(kernel)));
  Matrix gram = compiled.Gram(table.points);
  Symmetrize(gram);
  gram.diagonal().array() += 1e-10 * gram.diagonal().array().max(1e-200);
  return gram;
}

// Along the axis with the eigenvalue e, K = e G + noise. With P the projected inverse of K and
// w = P y, the derivative by K is (P - w w^T) / 2.
absl::StatusOr<TimeLikelihood> EvaluateLikelihood(const TimeModel& model,
                                                  const ObservationTable& table,
                                                  const Matrix& drift) {
  CURVEGP_ASSIGN_OR_RETURN(const Matrix gram, JitteredGram(model.kernel, table));
  CURVEGP_ASSIGN_OR_RETURN(const Eigenpairs axes, Axes(model));
  const Vector noise = table.noise + FittedNoise(model, table);

  TimeLikelihood likelihood{.gram_gradient = Matrix::Zero(gram.rows(), gram.cols()),
                            .noise_gradient = Vector::Zero(gram.rows())};
  Matrix weights(gram.rows(), axes.values.size());
  Vector traces(axes.values.size());
  for (Index k = 0; k < axes.values.size(); ++k) {
    Matrix covariance = axes.values[k] * gram;
    covariance.diagonal() += noise;
    CURVEGP_ASSIGN_OR_RETURN(DriftFit fit, DriftFit::Solve(std::move(covariance), drift,
                                                           table.values * axes.vectors.col(k)));
    weights.col(k) = fit.weights;
    likelihood.value += 0.5 * (fit.residuals.dot(fit.weights) + fit.cholesky.LogDeterminant()) +
                        fit.r.diagonal().array().abs().log().sum();
    Matrix gradient = ProjectedInverse(std::move(fit), drift);
    traces[k] = gradient.cwiseProduct(gram).sum();
    gradient.noalias() -= weights.col(k) * weights.col(k).transpose();
    likelihood.gram_gradient += 0.5 * axes.values[k] * gradient;
    likelihood.noise_gradient += 0.5 * gradient.diagonal();
  }
  Matrix rotated = -weights.transpose() * (gram * weights);
  rotated.diagonal() += traces;
  likelihood.coregion_gradient = 0.5 * axes.vectors * rotated * axes.vectors.transpose();
  return likelihood;
}

}  // namespace curvegp
