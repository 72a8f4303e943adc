// The state holds the coefficients a_t and then their lags. The smoother is de Jong's, which
// inverts no covariance of the state.
#include "curvegp/core/coupled/kalman.h"

#include <cstdlib>

#include "curvegp/core/gp/cholesky.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

struct StateSpace {
  Matrix transition;
  // Only the coefficients, which come first in the state, have innovations.
  Vector innovation_variances;
  Matrix stationary_covariance;
};

StateSpace ToStateSpace(const std::vector<Autoregression>& dynamics) {
  Index size = 0;
  for (const Autoregression& series : dynamics) size += series.coefficients.size();
  StateSpace space{Matrix::Zero(size, size), Vector(dynamics.size()), Matrix::Zero(size, size)};
  Index next_lag = std::ssize(dynamics);
  for (Index k = 0; k < std::ssize(dynamics); ++k) {
    const auto& [coefficients, innovation_variance, autocovariances] = dynamics[k];
    std::vector<Index> slots = {k};
    while (std::ssize(slots) < coefficients.size()) slots.push_back(next_lag++);
    space.innovation_variances[k] = innovation_variance;
    for (Index i = 0; i < coefficients.size(); ++i) {
      space.transition(k, slots[i]) = coefficients[i];
      if (i > 0) space.transition(slots[i], slots[i - 1]) = 1;
      for (Index j = 0; j < coefficients.size(); ++j) {
        space.stationary_covariance(slots[i], slots[j]) = autocovariances[std::abs(i - j)];
      }
    }
  }
  return space;
}

// One time of the filter. With W the loadings, v the error of the prediction for the sites and F
// its covariance, `score` is W^T F^-1 v and `information` is W^T F^-1 W.
struct FilterStep {
  // The coefficients' mean given earlier times, and the state's covariance with the coefficients.
  Vector predicted;
  Matrix cross;
  Vector score = {};
  Matrix information = {};
};

// Sets the step's score and information. It works in the space of the coefficients, so no
// sites-by-sites matrix is formed.
absl::Status MeasurementUpdate(const DynamicModel& model, const Vector& values, FilterStep& step) {
  const Index size = step.predicted.size();
  CURVEGP_ASSIGN_OR_RETURN(const Cholesky prior, Cholesky::Factor(step.cross.topRows(size)));
  const Vector weights = values.array().isNaN().select(0, model.noise_variances.array().rsqrt());
  const Vector errors = values.array().isNaN().select(0, values - model.loadings * step.predicted);
  const Matrix design = weights.asDiagonal() * model.loadings * prior.Lower();
  const Matrix evidence = design.transpose() * design;
  CURVEGP_ASSIGN_OR_RETURN(const Cholesky posterior,
                           Cholesky::Factor(evidence + Matrix::Identity(size, size)));
  const Matrix whitener = prior.InverseLower();
  step.score =
      whitener.transpose() * posterior.Solve(design.transpose() * weights.cwiseProduct(errors));
  step.information = whitener.transpose() * posterior.Solve(evidence) * whitener;
  Symmetrize(step.information);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<FilterStep>> Filter(const DynamicModel& model, const StateSpace& space,
                                               const Matrix& values, const Cancelled& cancelled) {
  const Index size = model.loadings.cols();
  Vector state = Vector::Zero(space.transition.rows());
  Matrix covariance = space.stationary_covariance;
  std::vector<FilterStep> steps;
  for (Index t = 0; t < values.rows(); ++t) {
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
    FilterStep& step = steps.emplace_back(FilterStep{state.head(size), covariance.leftCols(size)});
    CURVEGP_RETURN_IF_ERROR(MeasurementUpdate(model, values.row(t), step));
    state = space.transition * (state + step.cross * step.score);
    covariance -= step.cross * step.information * step.cross.transpose();
    covariance = space.transition * covariance * space.transition.transpose();
    covariance.diagonal().head(size) += space.innovation_variances;
    Symmetrize(covariance);
  }
  return steps;
}

}  // namespace

absl::StatusOr<CurveBands> KalmanSmooth(const DynamicModel& model, const Matrix& values,
                                        const Cancelled& cancelled) {
  const StateSpace space = ToStateSpace(model.dynamics);
  CURVEGP_ASSIGN_OR_RETURN(const std::vector<FilterStep> steps,
                           Filter(model, space, values, cancelled));
  const Index size = model.loadings.cols();
  CurveBands bands{Matrix(values.rows(), values.cols()), Matrix(values.rows(), values.cols())};
  // The backward recursion accumulates the score and information that this time and all later ones
  // give about the state.
  Vector score = Vector::Zero(space.transition.rows());
  Matrix information = Matrix::Zero(score.size(), score.size());
  for (Index t = values.rows() - 1; t >= 0; --t) {
    const FilterStep& step = steps[t];
    Matrix error_transition = space.transition;
    error_transition.leftCols(size) -= space.transition * step.cross * step.information;
    score = error_transition.transpose() * score;
    score.head(size) += step.score;
    information = error_transition.transpose() * information * error_transition;
    information.topLeftCorner(size, size) += step.information;

    const Matrix covariance =
        step.cross.topRows(size) - step.cross.transpose() * information * step.cross;
    bands.mean.row(t) = model.loadings * (step.predicted + step.cross.transpose() * score);
    bands.variance.row(t) =
        (model.loadings * covariance).cwiseProduct(model.loadings).rowwise().sum().cwiseMax(0) +
        model.noise_variances;
  }
  return bands;
}

}  // namespace curvegp
