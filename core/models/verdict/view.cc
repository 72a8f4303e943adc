#include "curvegp/core/models/verdict/view.h"

#include <algorithm>

#include "Eigen/Cholesky"

namespace curvegp {

Matrix View::Deviations(const Matrix& inputs, std::span<const Index> classes) const {
  Matrix deviations = preprocessor.Apply(inputs.topRows(scale.size()));
  for (Index j = 0; j < deviations.cols(); ++j) {
    const auto center = centers.col(classes.empty() ? 0 : classes[j]);
    deviations.col(j) = (deviations.col(j) - center).cwiseProduct(scale);
  }
  return deviations;
}

void View::Bridge(const Gaps& gaps, Eigen::Ref<Vector> deviation) const {
  // At the end of a curve a filter's whole window lies on one side of the point.
  const Index reach = Window() - 1;
  const Vector known = Vector::NullaryExpr(gaps.size(), [&](Index i) {
    const Index first = std::max<Index>(i - reach, 0);
    return gaps.segment(first, std::min(i + reach + 1, gaps.size()) - first).any() ? 0.0 : 1.0;
  });
  // The scores' posterior mean under probabilistic PCA, with the noise that the limit of Q allows.
  const Matrix all = components.Dense();
  const Matrix seen = all * known.asDiagonal();
  Matrix precision = seen * seen.transpose();
  precision.diagonal() +=
      limits.row(kQ).mean() / static_cast<double>(known.size()) * variances.cwiseInverse();
  const Vector predicted = all.transpose() * precision.llt().solve(seen * deviation);
  deviation = (known.array() > 0).select(deviation, predicted);
}

Matrix View::Statistics(const Matrix& deviations) const {
  const Matrix scores = components * deviations;
  Matrix statistics(kStatistics, scores.cols());
  for (Index j = 0; j < scores.cols(); ++j) {
    const double total = deviations.col(j).squaredNorm();
    const auto measure = [&](Index count, Statistic t2, Statistic q) {
      const auto used = scores.col(j).head(count);
      statistics(t2, j) = used.cwiseQuotient(variances.head(count)).dot(used);
      statistics(q, j) = std::max(total - used.squaredNorm(), 0.0);
    };
    measure(scores.rows(), kT2, kQ);
    measure(std::min(scores.rows(), kLeadingComponents), kLeadingT2, kLeadingQ);
  }
  return statistics;
}

Vector View::Part(Index statistic, const Vector& deviation) const {
  const Index count =
      statistic < kLeadingT2 ? components.rows() : std::min(components.rows(), kLeadingComponents);
  const Matrix used = components.Dense().topRows(count);
  Vector inside = used.transpose() * (used * deviation);
  if (statistic == kT2 || statistic == kLeadingT2) return inside;
  return deviation - inside;
}

Index View::Window() const {
  int window = 1;
  for (const PreprocessingStep& step : preprocessor.steps()) window = std::max(window, step.window);
  return window;
}

}  // namespace curvegp
