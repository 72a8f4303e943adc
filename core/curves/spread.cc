#include "curvegp/core/curves/spread.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace curvegp {

Vector Spread::InverseStddev() const {
  return stddev.unaryExpr([](double value) { return value > 0 ? 1 / value : 0.0; });
}

Spread SpreadOfRows(const MatrixView& values) {
  constexpr double kRounding = 1e-12;
  const double count = static_cast<double>(values.cols());
  Spread spread{Vector::Zero(values.rows()), Vector::Zero(values.rows())};
  for (const auto column : values.colwise()) spread.mean += column / count;
  for (const auto column : values.colwise()) spread.stddev += (column - spread.mean).cwiseAbs2();
  spread.stddev = (spread.stddev / count).cwiseSqrt();
  spread.stddev =
      (spread.stddev.array() > kRounding * spread.mean.array().abs()).select(spread.stddev, 0);
  return spread;
}

double Quantile(Vector values, double probability) {
  const double rank = std::clamp(probability, 0.0, 1.0) * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<Index>(rank);
  std::nth_element(values.begin(), below, values.end());
  if (below + 1 == values.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), rank - std::floor(rank));
}

double LargestBeforeJump(Vector values, double jump, double most_share) {
  constexpr Index kFewestValues = 10;
  if (values.size() < kFewestValues) return values.maxCoeff();
  const Index most =
      std::max<Index>(1, static_cast<Index>(most_share * static_cast<double>(values.size())));
  std::partial_sort(values.begin(), values.begin() + most + 1, values.end(), std::greater());
  for (Index i = most; i > 0; --i) {
    if (values[i] > 0 && values[i - 1] > jump * values[i]) return values[i];
  }
  return values[0];
}

}  // namespace curvegp
