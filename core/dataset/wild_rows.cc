#include "curvegp/core/dataset/wild_rows.h"

#include <algorithm>
#include <set>

#include "curvegp/core/curves/preprocessing.h"
#include "curvegp/core/curves/spread.h"
#include "fmt/format.h"

namespace curvegp {
namespace {

// A wild row lies this many times as far from the median as every tame one.
constexpr double kWildJump = 5;
// More far rows than this share are a kind of sample. A code for a missing value can be commoner.
constexpr double kMostWildCurves = 0.03;
constexpr double kMostWildCovariates = 0.1;
constexpr Index kPointsCompared = 32;
constexpr size_t kMostIdsListed = 20;

Vector FromMedian(const Vector& values) { return (values.array() - Quantile(values, 0.5)).abs(); }

// The median over the points, so that a spike does not make a row wild: `clip` can save that row.
Vector CurveDistances(const TrainingSet& set, const Preprocessing& steps) {
  const Preprocessor preprocessor(set.layout, steps, {});
  const RowList points = EvenlySpaced(set.layout.points(), kPointsCompared);
  Matrix distances(set.inputs.cols(), std::ssize(points));
  for (Index row = 0; row < distances.rows(); ++row) {
    distances.row(row) = preprocessor.Apply(set.inputs.col(row))(points, 0);
  }
  for (auto point : distances.colwise()) {
    point = FromMedian(point);
    const double usual = Quantile(point, 0.75);
    point *= usual > 0 ? 1 / usual : 0;
  }
  return Vector::NullaryExpr(distances.rows(),
                             [&](Index row) { return Quantile(distances.row(row), 0.5); });
}

// Clears the entries of `far` whose reference values are unlike those of all other rows.
void ExcuseByReference(const TrainingSet::Column& column, Eigen::ArrayX<bool>& far) {
  std::multiset<double> others;
  for (Index i = 0; i < column.values.size(); ++i) {
    if (!far[column.rows[i]]) others.insert(column.values[i]);
  }
  const auto unusual = [&](double value) {
    if (others.size() < kMinTrainingSamples) return true;
    if (!column.classes.empty()) return !others.contains(value);
    const double low = *others.begin();
    const double high = *others.rbegin();
    return std::abs(value - (low + high) / 2) > high - low;
  };
  for (Index i = 0; i < column.values.size(); ++i) {
    if (far[column.rows[i]] && unusual(column.values[i])) far[column.rows[i]] = false;
  }
}

Eigen::ArrayX<bool> Wild(const TrainingSet& set, const Vector& distances, double most_share) {
  Eigen::ArrayX<bool> far = distances.array() > LargestBeforeJump(distances, kWildJump, most_share);
  for (const TrainingSet::Column& column : set.targets) {
    if (far.any()) ExcuseByReference(column, far);
  }
  return far;
}

}  // namespace

RowList TameRows(const TrainingSet& set, std::vector<std::string>& notes) {
  const Index count = set.inputs.cols();
  Eigen::ArrayX<bool> left_out = Eigen::ArrayX<bool>::Zero(count);
  const auto leave_out = [&](const Eigen::ArrayX<bool>& wild, const std::string& what) {
    if (!wild.any()) return;
    left_out = left_out || wild;
    notes.push_back(fmt::format(
        "{} is far from all others in {} of {} rows, which are left out as mistakes: {}", what,
        wild.count(), count, ListIds(set, RowsWhere(count, [&](Index row) { return wild[row]; }))));
  };
  leave_out(Wild(set, CurveDistances(set, {}), kMostWildCurves) ||
                Wild(set, CurveDistances(set, *ParsePreprocessing("snv")), kMostWildCurves),
            "the curve");
  for (Index i = set.layout.points(); const std::string& name : set.layout.covariates()) {
    leave_out(Wild(set, FromMedian(set.inputs.row(i++)), kMostWildCovariates),
              fmt::format("covariate \"{}\"", name));
  }
  return RowsWhere(count, [&](Index row) { return !left_out[row]; });
}

std::string ListIds(const TrainingSet& set, const RowList& rows) {
  std::vector<std::string_view> ids;
  for (const Index row : std::span(rows).first(std::min(rows.size(), kMostIdsListed))) {
    ids.push_back(set.ids[row]);
  }
  return fmt::format("id {}{}", fmt::join(ids, ", "), ids.size() < rows.size() ? ", ..." : "");
}

}  // namespace curvegp
