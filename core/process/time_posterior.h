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

// What the observations say about some linear functionals of the process, a column for each. Their
// covariance is the prior's, less explained^T explained, plus drift^T drift.
struct TimeProjection {
  Vector mean = {};
  // The rows before `first_row`, and any after the last stored, are zero.
  Matrix explained = {};
  Index first_row = 0;
  Matrix drift = {};

  // Every `stride`-th column from `first` on. Drops the rows of distant observations.
  TimeProjection Columns(Index first, Index count, Index stride = 1) const;
};

// The posterior covariance, from the prior's.
Matrix Covariance(Matrix prior, const TimeProjection& left, const TimeProjection& right);
// Never negative.
ArrayX Variances(const ArrayX& prior, const TimeProjection& projection);

// One output. O(n^3) to condition, O(n) for a mean and O(n^2) for a variance. Immutable.
class TimePosterior {
 public:
  // Raises the noise to the rounding error of the covariance, n * epsilon of the prior variance.
  // Fails if that lets the mean miss observations which claim less noise.
  static absl::StatusOr<TimePosterior> Condition(TimeKernel kernel, const ObservationTable& table,
                                                 const Vector& values,
                                                 std::optional<int> drift_degree);

  const TimeKernel& kernel() const { return kernel_; }
  std::span<const Sites> observed() const { return observed_; }
  // Those that say more about their own value than all the earlier ones together.
  std::span<const Sites> decisive() const { return decisive_; }

  Vector Mean(const Sites& sites) const;
  TimeProjection Project(const Sites& sites) const;
  // Of the one functional sum_i weights_i f(sites_i).
  TimeProjection ProjectSum(const Sites& sites, const Vector& weights) const;

  // The rounding error of a mean, in prior standard deviations.
  double mean_rounding() const { return mean_rounding_; }
  // The share of a posterior variance that may be due to rounding, or to the raised noise.
  double variance_rounding() const { return variance_rounding_; }

 private:
  TimePosterior(TimeKernel kernel, std::vector<Sites> observed, DriftBasis drift, DriftFit fit)
      : kernel_(std::move(kernel)),
        observed_(std::move(observed)),
        drift_(drift),
        fit_(std::move(fit)) {}

  Vector Mean(const Matrix& cross, const Matrix& basis) const;
  TimeProjection Project(Matrix cross, const Matrix& basis) const;

  TimeKernel kernel_;
  std::vector<Sites> observed_;
  std::vector<Sites> decisive_;
  DriftBasis drift_;
  DriftFit fit_;
  double mean_rounding_ = 0;
  double variance_rounding_ = 0;
};

// Rotates the outputs onto the eigenvectors of the coregionalisation matrix, where they are
// independent, and conditions each: largest first, and without those that are always zero. The
// model must have nothing open. Times given to the results count from `origin`.
absl::StatusOr<std::vector<TimePosterior>> ConditionAxes(const TimeModel& model,
                                                         std::span<const Observation> observations,
                                                         double origin, const Cancelled& cancelled);

}  // namespace curvegp
