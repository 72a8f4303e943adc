// The slope f'(t) of a curve, as independent Gaussian processes: one for each axis.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/process/quadrature.h"
#include "curvegp/core/process/time_posterior.h"

namespace curvegp::arc {

// A number for each axis, without an allocation.
using AxisArray = Eigen::Array<double, Eigen::Dynamic, 1, Eigen::DontAlign, kMaxOutputs, 1>;

// The slope at one time. The curve's speed is the root of Q = offset + |slope|^2.
struct Slope {
  AxisArray mean = {};
  AxisArray variance = {};
  // 1 for a graph, which also moves along the time axis, and 0 for a path.
  double offset = 0;

  double MeanSquaredSpeed() const { return offset + (mean.square() + variance).sum(); }
};

// The slope at several times.
struct SlopeSample {
  EvaluationPoints points = {.order = 1};
  // There is one projection for each axis.
  std::vector<TimeProjection> projections = {};

  SlopeSample Columns(Index first, Index count, Index stride = 1) const;
};

// The distribution of the slope along a curve. All times are measured from the start of the curve.
class SlopeProcess {
 public:
  static absl::StatusOr<SlopeProcess> Create(const TimeModel& model,
                                             std::span<const Observation> observations, bool path,
                                             const Interval& range, const Cancelled& cancelled);

  // Multiplies the slope at each time by a factor, which may jump only at the ends of panels.
  void Scale(std::function<double(double)> factor) { factor_ = std::move(factor); }
  const std::function<double(double)>& factor() const { return factor_; }

  Index axes() const { return std::ssize(axes_); }
  double offset() const { return offset_; }
  double duration() const { return duration_; }
  double shortest_lengthscale() const { return axes_.front().kernel().shortest_lengthscale(); }
  // Knots are the times at which the slope is not analytic. The sharp ones are at informative
  // observations, where the kink is large.
  std::span<const double> knots() const { return knots_; }
  std::span<const double> sharp_knots() const { return sharp_knots_; }
  // Whether the slope has the same distribution at all times.
  bool stationary() const;

  SlopeSample At(const ArrayX& times) const;
  std::vector<Slope> Slopes(const SlopeSample& sample) const;
  // The slopes of the mean curve, which have no variance.
  std::vector<Slope> MeanSlopes(const ArrayX& times) const;

  // The covariances between the two samples' slopes, as one matrix for each axis.
  std::vector<Matrix> Covariances(
      const SlopeSample& left, const SlopeSample& right,
      TimeKernel::Branch branch = TimeKernel::Branch::kBySignOfLag) const;

  // How far rounding may move the mean and the variance in the middle of `range`.
  Slope RoundingError(const Interval& range) const;
  // The relative error that ill-conditioning may cause in any posterior variance.
  double relative_variance_error() const;

 private:
  ArrayX Factors(const ArrayX& times) const;

  std::vector<TimePosterior> axes_;
  std::function<double(double)> factor_;
  double offset_ = 0;
  double duration_ = 0;
  std::vector<double> knots_;
  std::vector<double> sharp_knots_;
};

}  // namespace curvegp::arc
