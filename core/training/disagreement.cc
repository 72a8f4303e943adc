#include "curvegp/core/training/disagreement.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/training/row_weights.h"

namespace curvegp {
namespace {

// A residual is named to the user if Gaussian noise would put one that far out in fewer than one
// of this many data sets.
constexpr double kSuspectOdds = 20;
// In robust standard deviations. A lone residual beyond this is too large for even a heavy tail.
constexpr double kBlunder = 7;
// In standard deviations of the target. Slipped decimal points also err in one direction, but by
// more than this.
constexpr double kLargestShift = 3;
// Rows disagree together if this many of one group do, or if those in one direction outnumber
// those in the other, and one more, by this factor.
constexpr Index kShiftedInGroup = 3;
constexpr Index kShiftedOdds = 5;

}  // namespace

Disagreement FindDisagreement(const Task& task, const OutOfFold& predicted) {
  const Eigen::ArrayXd z = RobustZScores(task.targets, predicted);
  const double far = std::sqrt(2 * std::log(kSuspectOdds * static_cast<double>(task.size())));
  const Eigen::ArrayX<bool> modest = (task.targets - predicted.mean).array().abs() <= kLargestShift;

  Eigen::ArrayX<bool> shifted = Eigen::ArrayX<bool>::Zero(task.size());
  for (const double direction : {-1, 1}) {
    const Eigen::ArrayX<bool> off = direction * z > far && modest;
    if (off.count() >= kShiftedOdds * (1 + (direction * z < -far).count()))
      shifted = shifted || off;
    for (const RowList& group : task.groups) {
      if (off(group).count() >= kShiftedInGroup) shifted(group) = shifted(group) || off(group);
    }
  }
  return {
      RowsWhere(task.size(), [&](Index i) { return !shifted[i] && std::abs(z[i]) > far; }),
      RowsWhere(task.size(), [&](Index i) { return shifted[i]; }),
      RowsWhere(task.size(), [&](Index i) { return shifted[i] || std::abs(z[i]) <= kBlunder; })};
}

}  // namespace curvegp
