#include "curvegp/core/arc/track_filter.h"

#include <algorithm>
#include <cmath>

namespace curvegp::arc {
namespace {

// A fix that claims to be exact still gets the model's noise, so that it has a density.
double NoiseVariance(const TrackModel& model, const Observation& fix) {
  return std::max(model.noise_variance, fix.noise_variance.value_or(0));
}

}  // namespace

TrackFilter::TrackFilter(const TrackModel& model, const Observation& first) : time_(first.time) {
  mean_.setZero(3, first.values.size());
  mean_.row(0) = first.values;
  const double bias = model.bias_variance;
  covariance_ << NoiseVariance(model, first) + bias, 0, -bias,  //
      0, model.velocity_variance, 0,                            //
      -bias, 0, bias;
}

void TrackFilter::ForgetVelocity(const TrackModel& model) {
  mean_.row(1).setZero();
  covariance_.row(1).setZero();
  covariance_.col(1).setZero();
  covariance_(1, 1) = model.velocity_variance;
}

double TrackFilter::Advance(const TrackModel& model, const Observation& fix, double moving) {
  const double timescale = model.velocity_timescale;
  const double velocity_lost = -std::expm1(-moving / timescale);
  const double bias_lost = -std::expm1((time_ - fix.time) / model.bias_timescale);
  time_ = fix.time;
  Eigen::Matrix3d transition;
  transition << 1, timescale * velocity_lost, 0,  //
      0, 1 - velocity_lost, 0,                    //
      0, 0, 1 - bias_lost;
  const double cross = model.velocity_variance * timescale * velocity_lost * velocity_lost;
  const double spread = 2 * model.velocity_variance * (moving - timescale * velocity_lost) - cross;
  Eigen::Matrix3d disturbance;
  disturbance << timescale * std::max(spread, 0.0), cross, 0,                   //
      cross, model.velocity_variance * velocity_lost * (2 - velocity_lost), 0,  //
      0, 0, model.bias_variance * bias_lost * (2 - bias_lost);
  covariance_ = transition * covariance_ * transition.transpose() + disturbance;

  const Eigen::Vector3d with_fix = covariance_.col(0) + covariance_.col(2);
  const double variance = std::max(with_fix[0] + with_fix[2], 0.0) + NoiseVariance(model, fix);
  const Eigen::Vector3d gain = with_fix / variance;
  covariance_ -= gain * with_fix.transpose();
  double squares = 0;
  for (Index k = 0; k < mean_.cols(); ++k) {
    const Eigen::Vector3d predicted = transition * mean_.col(k);
    const double innovation = fix.values[k] - predicted[0] - predicted[2];
    mean_.col(k) = predicted + innovation * gain;
    squares += innovation * innovation;
  }
  return 0.5 * (squares / variance + static_cast<double>(mean_.cols()) * std::log(variance));
}

}  // namespace curvegp::arc
