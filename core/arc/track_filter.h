// A Kalman filter for a track, cheap enough to try many clocks on. The velocity is an
// Ornstein-Uhlenbeck process in moving time: the continuous-time correlated random walk of Johnson,
// London, Lea and Durban (2008). A fix's error is white noise plus another such process in real
// time, because a receiver's position drifts while it stands still.
#pragma once

#include "curvegp/core/process/time_model.h"

namespace curvegp::arc {

// All variances are along each axis.
struct TrackModel {
  double velocity_variance;
  double velocity_timescale;
  double noise_variance;
  double bias_variance;
  double bias_timescale;
};

class TrackFilter {
 public:
  TrackFilter(const TrackModel& model, const Observation& first);

  // Moves on to `fix`, after `moving` of moving time. Returns its negative log density, less a
  // constant.
  double Advance(const TrackModel& model, const Observation& fix, double moving);

  void ForgetVelocity(const TrackModel& model);

 private:
  double time_;
  // The rows are the position, the velocity and the bias. Every axis has the same covariance.
  Eigen::Matrix<double, 3, Eigen::Dynamic, Eigen::DontAlign, 3, kMaxOutputs> mean_;
  Eigen::Matrix3d covariance_;
};

}  // namespace curvegp::arc
