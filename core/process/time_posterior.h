// A Gaussian process over time, given observations of its values and derivatives.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/process/drift.h"
#include "curvegp/core/process/observation_table.h"
#include "curvegp/core/process/time_kernel.h"
#include "curvegp/core/process/time_model.h"

namespace curvegp {

// The posterior of some linear functionals of the process, with a column for each. Their covariance
// is the prior's - whitened_cross^T whitened_cross + drift^T drift.
struct TimeProjection {
  Vector mean = {};
  // L^-1 times the prior covariance between the observations and the functionals, where L L^T is
  // the observations' covariance. The rows before `first_row`, and any after the last stored, are
  // zero.
  Matrix whitened_cross = {};
  Index first_row = 0;
  Matrix drift = {};

  // Every `stride`-th column from `first` on. Drops the rows of distant observations.
  TimeProjection Columns(Index first, Index count, Index stride = 1) const;
};

// The posterior covariance, from the prior's.
Matrix Covariance(Matrix prior, const TimeProjection& left, const TimeProjection& right);
// The posterior variances, from the prior's. They are never negative.
ArrayX Variances(const ArrayX& prior, const TimeProjection& projection);

// The posterior of one output. O(n^3) to condition, O(n) for a mean and O(n^2) for a variance.
// Immutable.
class TimePosterior {
 public:
  // Adds jitter to raise the noise to at least the rounding error of the covariance, 2 n epsilon
  // times the prior variance. Fails if that lets the mean miss observations which claim less noise.
  static absl::StatusOr<TimePosterior> Condition(TimeKernel kernel, const ObservationTable& table,
                                                 const Vector& values,
                                                 std::optional<int> drift_degree);

  const TimeKernel& kernel() const { return kernel_; }
  std::span<const EvaluationPoints> observed() const { return observed_; }
  // The observations that say more about the process at their own point than all the earlier ones
  // together.
  std::span<const EvaluationPoints> informative() const { return informative_; }

  Vector Mean(const EvaluationPoints& points) const;
  TimeProjection Project(const EvaluationPoints& points) const;
  // The projection of the single functional sum_i weights_i f(points_i).
  TimeProjection ProjectSum(const EvaluationPoints& points, const Vector& weights) const;

  // The rounding error of a mean, in prior standard deviations.
  double mean_rounding_error() const { return mean_rounding_error_; }
  // The relative error in a posterior variance that rounding or the jitter may cause.
  double relative_variance_error() const { return relative_variance_error_; }

 private:
  TimePosterior(TimeKernel kernel, std::vector<EvaluationPoints> observed, DriftBasis drift,
                DriftFit fit)
      : kernel_(std::move(kernel)),
        observed_(std::move(observed)),
        drift_(drift),
        fit_(std::move(fit)) {}

  Vector Mean(const Matrix& cross, const Matrix& basis) const;
  TimeProjection Project(Matrix cross, const Matrix& basis) const;

  TimeKernel kernel_;
  std::vector<EvaluationPoints> observed_;
  std::vector<EvaluationPoints> informative_;
  DriftBasis drift_;
  DriftFit fit_;
  double mean_rounding_error_ = 0;
  double relative_variance_error_ = 0;
};

// Rotates the outputs onto the eigenvectors of the coregionalisation matrix, where they are
// independent, and conditions each. The axis with the largest eigenvalue comes first, and axes that
// are always zero are left out. Every hyperparameter needs a value. Times given to the results are
// measured from `origin`.
absl::StatusOr<std::vector<TimePosterior>> ConditionAxes(const TimeModel& model,
                                                         std::span<const Observation> observations,
                                                         double origin, const Cancelled& cancelled);

}  // namespace curvegp
