#include "curvegp/core/dataset/wild_rows.h"

#include <algorithm>
#include <set>

#include "curvegp/core/curves/preprocessing.h"
#include "curvegp/core/curves/spread.h"
#include "fmt/format.h"
#include "fmt/ranges.h"

namespace curvegp {
namespace {

// A wild row lies this many times as far from the median as every tame one.
constexpr double kWildJump = 5;
// Far rows are looked for among this share of all. Up to the second share they are taken for slips.
// More may be a kind of sample, unless they have the marks of a wrong unit or of a code.
constexpr double kMostFar = 0.25;
constexpr double kMostSlips = 0.03;
constexpr Index kPointsCompared = 32;
constexpr size_t kMostIdsListed = 20;

using Mask = Eigen::ArrayX<bool>;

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

// Of the logarithms of the curves' sizes, where a unit that is too small lies as far out as one
// that is too large.
Vector SizeDistances(const TrainingSet& set) {
  const Vector sizes = Vector::NullaryExpr(set.inputs.cols(), [&](Index row) {
    return Quantile(set.inputs.col(row).head(set.layout.points()).cwiseAbs(), 0.9);
  });
  // Curves that were normalised differ only by rounding, which is no scale to go by.
  constexpr double kLeastDistance = 0.2;
  return FromMedian(sizes.array().max(1 / kLargestValue).log()).cwiseMax(kLeastDistance);
}

// A level that a covariate is held at, such as 25 degrees, says how far off a value can fairly be.
Vector CovariateDistances(const Vector& values) {
  return FromMedian(values).array() + std::abs(Quantile(values, 0.5)) / 2;
}

Mask Far(const Vector& distances, double most_share = kMostFar) {
  return distances.array() > LargestBeforeJump(distances, kWildJump, most_share);
}

// Clears the entries of `far` whose reference values lie outside those of all other rows, by
// `margin` times their range.
void ExcuseByReference(const TrainingSet::Column& column, double margin, Mask& far) {
  std::multiset<double> others;
  for (Index i = 0; i < column.values.size(); ++i) {
    if (!far[column.rows[i]]) others.insert(column.values[i]);
  }
  const auto unusual = [&](double value) {
    if (others.size() < kMinTrainingSamples) return true;
    if (!column.classes.empty()) return !others.contains(value);
    const double low = *others.begin();
    const double high = *others.rbegin();
    return std::max(low - value, value - high) > margin * (high - low);
  };
  for (Index i = 0; i < column.values.size(); ++i) {
    if (far[column.rows[i]] && unusual(column.values[i])) far[column.rows[i]] = false;
  }
}

// Names the rows that are `far` in `what`, and returns those of the `wild` ones that are left out.
Mask Settle(const TrainingSet& set, std::string_view what, Mask far, Mask wild, double margin,
            std::vector<std::string>& notes) {
  far = far || wild;
  for (const TrainingSet::Column& column : set.targets) {
    if (far.any()) ExcuseByReference(column, margin, far);
  }
  wild = wild && far;
  const auto note = [&](const Mask& rows, std::string_view outcome) {
    if (!rows.any()) return;
    notes.push_back(
        fmt::format("{} is far from all others in {} of {} rows, which are {}: {}", what,
                    rows.count(), rows.size(), outcome,
                    ListIds(set, RowsWhere(rows.size(), [&](Index row) { return rows[row]; }))));
  };
  note(wild, "left out as mistakes");
  note(far && !wild, "kept as a kind of their own, so check that they are real");
  return wild;
}

}  // namespace

RowList TameRows(const TrainingSet& set, std::vector<std::string>& notes) {
  const Vector raw = CurveDistances(set, {});
  const Vector shape = CurveDistances(set, *ParsePreprocessing("snv"));
  Mask left_out = Settle(set, "the curve", Far(raw) || Far(shape),
                         Far(raw, kMostSlips) || Far(shape, kMostSlips) || Far(SizeDistances(set)),
                         /*margin=*/0, notes);
  for (Index i = set.layout.points(); const std::string& name : set.layout.covariates()) {
    const Vector values = set.inputs.row(i++);
    const Vector distances = CovariateDistances(values);
    const Mask far = Far(distances);
    // A code for a missing value is one negative number.
    const Mask code = far && values.array() == values.minCoeff() && values.array() < 0;
    const Mask wild = Settle(set, fmt::format("covariate \"{}\"", name), far,
                             code || Far(distances, kMostSlips), /*margin=*/0.5, notes);
    left_out = left_out || wild;
  }
  return RowsWhere(left_out.size(), [&](Index row) { return !left_out[row]; });
}

std::string ListIds(const TrainingSet& set, const RowList& rows) {
  std::vector<std::string_view> ids;
  for (const Index row : std::span(rows).first(std::min(rows.size(), kMostIdsListed))) {
    ids.push_back(set.ids[row]);
  }
  return fmt::format("id {}{}", fmt::join(ids, ", "), ids.size() < rows.size() ? ", ..." : "");
}

}  // namespace curvegp
