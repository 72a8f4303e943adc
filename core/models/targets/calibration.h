#pragma once

namespace curvegp {

// The distribution of a held-out residual divided by the standard deviation that the model gave
// for it: Student's t times a scale.
class Calibration {
 public:
  // Below 3 the variance would be barely defined, and above 100 the tails are Gaussian.
  static constexpr double kFewestDegrees = 3;
  static constexpr double kMostDegrees = 100;

  Calibration(double scale, double degrees);

  double scale() const { return scale_; }
  double degrees() const { return degrees_; }
  double stddev() const;

  // Half the width of the central interval that holds a residual with probability `level`.
  double HalfWidth(double level) const;
  double Cdf(double residual) const;
  double LogDensity(double residual) const;

 private:
  double scale_;
  double degrees_;
  // Kept because a quantile takes longer than a small prediction.
  double usual_half_width_;
};

}  // namespace curvegp
