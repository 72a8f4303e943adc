#include "curvegp/core/training/row_weights.h"

#include "curvegp/core/training/student_t.h"

namespace curvegp {
namespace {

// In robust standard deviations. Rows within this keep their full weight, which loses nothing when
// the noise is Gaussian.
constexpr double kOrdinaryResidual = 3;
// Beyond that, the variance grows as it does under Student's t with these degrees of freedom.
constexpr double kOutlierDegrees = 2;
// How many times the squared error of all ordinary rows the new outliers must have, to have misled
// the fit.
constexpr double kMisleadingError = 5;

Eigen::ArrayXd RobustVariances(const Vector& targets, const Marginals& predicted) {
  const double scale = StudentTScale(StandardizedResiduals(targets, predicted));
  return (scale * scale * predicted.variance.array()).max(kNegligibleError * kNegligibleError);
}

}  // namespace

Vector RobustZScores(const Vector& targets, const Marginals& predicted) {
  return (targets - predicted.mean).array() / RobustVariances(targets, predicted).sqrt();
}

RowWeights WeighRows(const Task& task, const Marginals& held_out) {
  const Eigen::ArrayXd squares = (task.targets - held_out.mean).array().square();
  const Eigen::ArrayXd excess =
      squares - kOrdinaryResidual * kOrdinaryResidual * RobustVariances(task.targets, held_out);
  const double of_new_outliers =
      (excess > 0 && task.outlier_variance.array() == 0).select(squares, 0).sum();
  return {.outlier_variance = excess.max(0) / (kOutlierDegrees + 1),
          .misled = of_new_outliers > kMisleadingError * (excess > 0).select(0, squares).sum()};
}

}  // namespace curvegp
