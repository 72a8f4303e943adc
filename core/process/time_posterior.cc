#include "curvegp/core/process/time_posterior.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "curvegp/core/status.h"

namespace curvegp {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
// How far the jitter may move the mean from an observation, in prior standard deviations.
constexpr double kMaxJitterResidual = 1e-4;
// An eigenvalue below this fraction of the largest is rounding error.
constexpr double kZeroEigenvalue = 1e-14;

// A pivot is a row's variance given the earlier rows, noise included. So it exceeds twice the noise
// when those rows leave the process more uncertain than this row's noise.
std::vector<EvaluationPoints> InformativePoints(const ObservationTable& table,
                                                const Vector& pivots) {
  std::vector<EvaluationPoints> informative;
  Index row = 0;
  for (const auto& [order, times] : table.points) {
    std::vector<double> kept;
    for (const double time : times) {
      if (pivots[row] > 2 * table.noise[row]) kept.push_back(time);
      ++row;
    }
    informative.push_back({order, AsVector(kept)});
  }
  return informative;
}

// The largest fraction by which a perturbation D of the covariance's diagonal can change a
// posterior variance: the largest eigenvalue of D K^-1.
double VarianceSensitivity(const ArrayX& perturbation, const ArrayX& noise,
                           const Cholesky& cholesky) {
  const double bound = (perturbation / noise).maxCoeff();
  if (bound < 1e-9) return bound;
  const Vector root = perturbation.sqrt();
  // Power iteration, from a start that has no pattern to be orthogonal to.
  Vector direction =
      ArrayX::LinSpaced(root.size(), 1, static_cast<double>(root.size())).square().sin();
  for (int step = 0; step < 3; ++step) {
    direction = root.cwiseProduct(cholesky.Solve(root.cwiseProduct(direction.normalized())));
  }
  return direction.norm();
}

}  // namespace

TimeProjection TimeProjection::Columns(Index first, Index count, Index stride) const {
  const auto columns = Eigen::seqN(first, count, stride);
  ArrayX size = ArrayX::Zero(whitened_cross.rows());
  for (Index j = 0; j < count; ++j) {
    size = size.max(whitened_cross.col(first + j * stride).array().abs());
  }
  Index begin = 0;
  Index end = size.size();
  const double negligible = end > 0 ? kEpsilon * size.maxCoeff() : 0;
  while (begin < end && size[begin] <= negligible) ++begin;
  while (begin < end && size[end - 1] <= negligible) --end;
  return {.mean = mean(columns),
          .whitened_cross = whitened_cross(Eigen::seqN(begin, end - begin), columns),
          .first_row = first_row + begin,
          .drift = drift(Eigen::indexing::all, columns)};
}

Matrix Covariance(Matrix prior, const TimeProjection& left, const TimeProjection& right) {
  const Index begin = std::max(left.first_row, right.first_row);
  const Index end = std::min(left.first_row + left.whitened_cross.rows(),
                             right.first_row + right.whitened_cross.rows());
  if (begin < end) {
    prior.noalias() -=
        left.whitened_cross.middleRows(begin - left.first_row, end - begin).transpose() *
        right.whitened_cross.middleRows(begin - right.first_row, end - begin);
  }
  if (left.drift.rows() > 0) prior.noalias() += left.drift.transpose() * right.drift;
  return prior;
}

ArrayX Variances(const ArrayX& prior, const TimeProjection& projection) {
  ArrayX variances(prior.size());
  for (Index j = 0; j < prior.size(); ++j) {
    variances[j] = std::max(prior[j] - projection.whitened_cross.col(j).squaredNorm(), 0.0) +
                   projection.drift.col(j).squaredNorm();
  }
  return variances;
}

absl::StatusOr<TimePosterior> TimePosterior::Condition(TimeKernel kernel,
                                                       const ObservationTable& table,
                                                       const Vector& values,
                                                       std::optional<int> drift_degree) {
  CURVEGP_ASSIGN_OR_RETURN(const DriftBasis drift, DriftBasis::Create(drift_degree, table.points));
  Matrix covariance = kernel.Gram(table.points);
  const ArrayX prior = covariance.diagonal();
  if (!prior.allFinite()) return InvalidArgument("the kernel overflows at the observations");
  // A linear kernel has no variance at all at the origin.
  const ArrayX floor = (2.0 * values.size() * kEpsilon * prior).max(1e-200);
  const ArrayX jitter = (floor - table.noise.array()).max(0);
  covariance.diagonal() += table.noise + jitter.matrix();

  absl::StatusOr<DriftFit> fit =
      DriftFit::Solve(std::move(covariance), drift.At(table.points), values);
  if (!fit.ok() ||
      !((jitter * fit->weights.array()).abs() <= kMaxJitterResidual * prior.sqrt()).all()) {
    return InvalidArgument(
        "no path of this kernel passes through the observations with so little noise. Raise the "
        "noise variance, or choose a shorter length scale or a rougher kernel.");
  }
  TimePosterior posterior(std::move(kernel), table.points, drift, *std::move(fit));
  if (values.size() > 0) {
    const DriftFit& solved = posterior.fit_;
    posterior.informative_ = InformativePoints(table, solved.cholesky.Pivots());
    posterior.mean_rounding_error_ =
        kEpsilon * std::sqrt((prior * solved.weights.array().square()).sum());
    const ArrayX perturbation = (prior > 0).select(jitter + kEpsilon * prior, 0);
    posterior.relative_variance_error_ =
        VarianceSensitivity(perturbation, table.noise.array() + jitter, solved.cholesky);
  }
  return posterior;
}

Vector TimePosterior::Mean(const Matrix& cross, const Matrix& basis) const {
  // A prior has no observations, and often no drift. Eigen would offset an empty matrix's null
  // data.
  Vector mean = Vector::Zero(cross.cols());
  if (cross.size() > 0) mean += cross.transpose().lazyProduct(fit_.weights);
  if (basis.size() > 0) mean += basis.lazyProduct(fit_.coefficients);
  return mean;
}

Vector TimePosterior::Mean(const EvaluationPoints& points) const {
  return Mean(kernel_.Cross(observed_, points), drift_.At({&points, 1}));
}

TimeProjection TimePosterior::Project(Matrix cross, const Matrix& basis) const {
  TimeProjection projection{.mean = Mean(cross, basis), .drift = basis.transpose()};
  projection.whitened_cross = fit_.cholesky.Whiten(std::move(cross));
  if (basis.cols() > 0) {
    fit_.r.triangularView<Eigen::Upper>().transpose().solveInPlace(projection.drift);
    projection.drift.noalias() -= fit_.q.transpose() * projection.whitened_cross;
  }
  return projection;
}

TimeProjection TimePosterior::Project(const EvaluationPoints& points) const {
  return Project(kernel_.Cross(observed_, points), drift_.At({&points, 1}));
}

TimeProjection TimePosterior::ProjectSum(const EvaluationPoints& points,
                                         const Vector& weights) const {
  constexpr Index kBatch = 256;
  Vector cross = Vector::Zero(CountPoints(observed_));
  for (Index first = 0; first < weights.size(); first += kBatch) {
    const Index count = std::min(kBatch, weights.size() - first);
    cross += kernel_.Cross(observed_, {points.order, points.times.segment(first, count)}) *
             weights.segment(first, count);
  }
  return Project(cross, weights.transpose() * drift_.At({&points, 1}));
}

absl::StatusOr<std::vector<TimePosterior>> ConditionAxes(const TimeModel& model,
                                                         std::span<const Observation> observations,
                                                         double origin,
                                                         const Cancelled& cancelled) {
  CURVEGP_ASSIGN_OR_RETURN(const TimeKernel kernel,
                           TimeKernel::Create(WithoutSpareVariances(model.kernel), origin));
  CURVEGP_ASSIGN_OR_RETURN(const ObservationTable table, Tabulate(model, observations, origin));
  CURVEGP_ASSIGN_OR_RETURN(const Eigenpairs rotation, Axes(model));

  std::vector<TimePosterior> axes;
  for (Index k = 0; k < rotation.values.size(); ++k) {
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
    const double eigenvalue = std::max(rotation.values[k], kZeroEigenvalue * rotation.values[0]);
    if (eigenvalue > rotation.values[k] && !model.drift_degree) continue;
    CURVEGP_ASSIGN_OR_RETURN(
        TimePosterior axis,
        TimePosterior::Condition(kernel.Scaled(eigenvalue), table,
                                 table.values.lazyProduct(rotation.vectors.col(k)),
                                 model.drift_degree));
    axes.push_back(std::move(axis));
  }
  return axes;
}

}  // namespace curvegp
