#include "curvegp/core/coupled/autoregression.h"

#include <algorithm>
#include <cmath>

namespace curvegp {
namespace {

// Keeps a series that is exactly predictable, such as a sine, just stationary.
constexpr double kLargestReflection = 1 - 1e-4;
constexpr Index kPairsPerCoefficient = 5;

double SumOfPresent(const Eigen::ArrayXd& terms) { return terms.isNaN().select(0, terms).sum(); }

// One step of the Levinson recursion.
void LevinsonStep(Autoregression& model, double reflection) {
  const Vector before = model.coefficients;
  const Index order = before.size();
  const double next = reflection * model.innovation_variance +
                      before.dot(model.autocovariances.tail(order).reverse());
  model.autocovariances.conservativeResize(order + 2);
  model.autocovariances[order + 1] = next;
  model.coefficients.conservativeResize(order + 1);
  model.coefficients << before - reflection * before.reverse(), reflection;
  model.innovation_variance *= 1 - reflection * reflection;
}

}  // namespace

Autoregression FitAutoregression(const Vector& series, double least_variance) {
  Eigen::ArrayXd forward = series;
  Eigen::ArrayXd backward = series;
  const auto count = static_cast<double>(forward.isFinite().count());
  const double variance = std::max(SumOfPresent(forward.square()) / count, least_variance);
  Autoregression model{Vector(), variance, Vector::Constant(1, variance)};
  Autoregression best = model;
  LevinsonStep(best, 0);
  double criterion = 0;
  double lowest = 0;
  for (Index order = 1; order <= kMaxAutoregressionOrder; ++order) {
    const Eigen::ArrayXd later = forward.tail(forward.size() - 1);
    const Eigen::ArrayXd earlier = backward.head(backward.size() - 1);
    const Index pairs = (later * earlier).isFinite().count();
    const double energy = SumOfPresent(later.square() + earlier.square());
    if (pairs < kPairsPerCoefficient * order || energy == 0) break;
    const double reflection = std::clamp(2 * SumOfPresent(later * earlier) / energy,
                                         -kLargestReflection, kLargestReflection);
    forward = later - reflection * earlier;
    backward = earlier - reflection * later;
    LevinsonStep(model, reflection);
    criterion +=
        static_cast<double>(pairs) * std::log1p(-reflection * reflection) + std::log(count);
    if (criterion < lowest) {
      lowest = criterion;
      best = model;
    }
  }
  best.autocovariances.conservativeResize(best.coefficients.size());
  return best;
}

}  // namespace curvegp
