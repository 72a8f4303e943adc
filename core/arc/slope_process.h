// The slope f'(t) of a curve, as independent Gaussian processes: one for each axis.
#pragma once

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
  Sites sites = {.order = 1};
  // One for each axis.
  std::vector<TimeProjection> projections = {};

  SlopeSample Columns(Index first, Index count, Index stride = 1) const;
};

// Its times count from the start of the curve.
class SlopeProcess {
 public:
  static absl::StatusOr<SlopeProcess> Create(const TimeModel& model,
                                             std::span<const Observation> observations, bool path,
                                             const Interval& range, const Cancelled& cancelled);

  Index axes() const { return std::ssize(axes_); }
  double offset() const { return offset_; }
  double duration() const { return duration_; }
  double scale() const { return axes_.front().kernel().scale(); }
  // Where the slope is not analytic, and those of them where its kink is a sharp one.
  std::span<const double> knots() const { return knots_; }
  std::span<const double> sharp_knots() const { return sharp_knots_; }
  // Whether the slope has the same distribution at all times.
  bool stationary() const;

  SlopeSample At(const ArrayX& times) const;
  std::vector<Slope> Slopes(const SlopeSample& sample) const;
  // The slopes of the mean curve, which have no variance.
  std::vector<Slope> MeanSlopes(const ArrayX& times) const;

  // For each axis.
  std::vector<Matrix> Covariances(const SlopeSample& left, const SlopeSample& right,
                                  TimeKernel::Branch branch = TimeKernel::Branch::kTrue) const;

  // How far rounding may move the mean and the variance in the middle of `range`.
  Slope Rounding(const Interval& range) const;
  // The share of any variance that the conditioning may have got wrong.
  double variance_rounding() const;

 private:
  std::vector<TimePosterior> axes_;
  double offset_ = 0;
  double duration_ = 0;
  std::vector<double> knots_;
  std::vector<double> sharp_knots_;
};

}  // namespace curvegp::arc
