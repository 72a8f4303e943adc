// A Gaussian process whose curves are cubic splines on evenly spaced knots, seen through noise.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "curvegp/core/matrix.h"

namespace curvegp {

// The four of `count` splines that are not zero at a coordinate between 0 and 1.
struct SplinePoint {
  SplinePoint(double coordinate, Index count) {
    const double place = coordinate * static_cast<double>(count - 3);
    first = std::clamp<Index>(static_cast<Index>(place), 0, count - 4);
    const double u = place - static_cast<double>(first);
    const double v = 1 - u;
    weights =
        Eigen::Vector4d(v * v * v, 4 - 3 * u * u * (1 + v), 4 - 3 * v * v * (1 + u), u * u * u) / 6;
  }

  double Of(const VectorView& coefficients) const {
    return weights.dot(coefficients.segment<4>(first));
  }

  Index first;
  Eigen::Vector4d weights;
};

// The coefficients of all of a sample's curves are jointly Gaussian, with any covariance.
class SplineProcess {
 public:
  struct Point {
    Index curve;
    double coordinate;
    // The reading, standardised to about unit variance.
    double value;
  };
  using Sample = std::vector<Point>;

  // Fits the process by expectation maximisation, with `splines` basis functions for each of
  // `curves`.
  static SplineProcess Fit(Index curves, Index splines, std::span<const Sample> samples);

  // The log likelihood of `samples`, without its constant term.
  double LogLikelihood(std::span<const Sample> samples) const;

  // The splines of `curve` at `coordinate`, indexed into the stacked coefficients of all curves.
  SplinePoint At(Index curve, double coordinate) const;
  const Vector& mean() const { return mean_; }
  // The covariance is Root() Root()^T.
  Matrix Root() const;
  // The noise variance of each curve.
  const Vector& noise() const { return noise_; }

 private:
  struct Gradients;

  SplineProcess(Index curves, Index splines);

  Gradients Differentiate(std::span<const Sample> samples) const;
  void Update(const Gradients& gradients, double samples);

  Index splines_;
  Vector mean_;
  Matrix covariance_;
  Vector noise_;
};

}  // namespace curvegp
