#include "curvegp/core/process/sigma_points.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/status.h"
#include "curvegp/core/symmetric_eigen.h"

namespace curvegp {
namespace {

// A Gaussian's log density falls by this much from its mode to sqrt(3) standard deviations.
constexpr double kLogDensityDrop = 1.5;

absl::StatusOr<Matrix> Hessian(const Objective& objective, std::span<const Parameter> parameters,
                               const Vector& mode, Index count) {
  constexpr double kStep = 0.05;
  Matrix hessian = Matrix::Zero(count, count);
  Vector gradient(mode.size());
  for (Index i = 0; i < count; ++i) {
    for (const double step : {kStep, -kStep}) {
      CURVEGP_RETURN_IF_ERROR(
          objective(mode + step * Vector::Unit(mode.size(), i), gradient).status());
      hessian.col(i) += gradient.head(count) / (2 * step);
    }
    hessian(i, i) += std::pow(parameters[i].prior_stddev, -2);
  }
  return Matrix((hessian + hessian.transpose()) / 2);
}

// Searches from the mode along `step` for the point where the log density has fallen by
// kLogDensityDrop. It assumes a quadratic fall, and bisects where that overshoots.
absl::StatusOr<Vector> FindSigmaPoint(const Objective& objective,
                                      std::span<const Parameter> parameters, const Minimum& mode,
                                      const Vector& step) {
  Vector point = mode.point;
  Vector no_gradient;
  double shortest_too_far = HUGE_VAL;
  double longest_too_near = 0;
  double length = 1;
  for (int attempt = 0; attempt < 8; ++attempt) {
    double penalty = 0;
    for (Index i = 0; i < step.size(); ++i) {
      const Parameter& each = parameters[i];
      point[i] = std::clamp(mode.point[i] + length * step[i], each.lower, each.upper);
      penalty += 0.5 * std::pow((point[i] - each.start) / each.prior_stddev, 2);
    }
    const absl::StatusOr<double> value = objective(point, no_gradient);
    if (absl::IsCancelled(value.status())) return value.status();
    const double drop = value.value_or(HUGE_VAL) + penalty - mode.value;
    if (std::abs(drop - kLogDensityDrop) < 0.15) break;
    (drop < kLogDensityDrop ? longest_too_near : shortest_too_far) = length;
    length *=
        std::sqrt(kLogDensityDrop / std::clamp(drop, kLogDensityDrop / 4, 16 * kLogDensityDrop));
    if (!(length > longest_too_near && length < shortest_too_far)) {
      length = (longest_too_near + shortest_too_far) / 2;
    }
  }
  return point;
}

}  // namespace

absl::StatusOr<std::vector<Vector>> SigmaPoints(const Objective& objective,
                                                std::span<const Parameter> parameters,
                                                const Minimum& mode, Index count) {
  std::vector<Vector> points;
  if (count == 0) return points;
  CURVEGP_ASSIGN_OR_RETURN(const Matrix hessian, Hessian(objective, parameters, mode.point, count));
  const Eigenpairs axes = LeadingEigenpairs(hessian, count, 0);
  for (Index k = 0; k < axes.values.size(); ++k) {
    Vector step = Vector::Zero(mode.point.size());
    step.head(count) =
        std::min(std::sqrt(2 * kLogDensityDrop / axes.values[k]), 5.0) * axes.vectors.col(k);
    for (const double sign : {1, -1}) {
      CURVEGP_ASSIGN_OR_RETURN(points.emplace_back(),
                               FindSigmaPoint(objective, parameters, mode, sign * step));
    }
  }
  return points;
}

}  // namespace curvegp
