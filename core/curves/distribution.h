// How a model's curves vary together: what missing points are inferred from.
#pragma once

#include <span>
#include <vector>

#include "curvegp/core/curves/layout.h"

namespace curvegp {

// A sample's points x, of all its curves, follow
//
//   scale (x - center) = components^T scores + residual.
//
// The scores come from a mixture of Gaussians. The residual is a Markov chain along each curve, so
// nothing here grows with the square of the points, or with the samples.
struct CurveDistribution {
  struct Cluster {
    double weight = 1;
    Vector mean;
    // The covariance is root root^T.
    Matrix root;
  };

  static constexpr Index kMostComponents = 32;

  Vector center;
  // Gives each curve a mean squared norm of 1.
  Vector scale;
  // One orthonormal principal component per row, and the variance along each.
  Matrix components = {};
  Vector variances = {};
  std::vector<Cluster> clusters = {};
  // The residual's standard deviation at each point, and its correlation with the point before.
  Vector residual = {};
  Vector persistence = {};
  // Whether the residual is measurement error, which is then left out of every curve (PACE).
  bool smooths = false;
};

// Fits the distribution to complete `curves`, one per column. The residual is measured on held-out
// curves, and curves with equal `labels` are held out together. There must be at least two
// different labels.
CurveDistribution FitDistribution(const Layout& layout, const Matrix& curves,
                                  std::span<const Index> labels);

// CurveDistribution::scale, for curves with these variances.
Vector PointScales(const Layout& layout, const Vector& curve_variances);

// Sets the components and variances of the covariance `scaled` `scaled`^T / `count`.
void SetComponents(const Matrix& scaled, double count, Index most, CurveDistribution& distribution);

}  // namespace curvegp
