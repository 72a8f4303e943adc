#include "curvegp/core/dataset/target_columns.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "curvegp/core/curves/spread.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

using Column = TrainingSet::Column;

absl::Status WithinTarget(const std::string& id, const Target& target, const absl::Status& status) {
  return Within(fmt::format("sample \"{}\", target \"{}\"", id, target.name), status);
}

absl::StatusOr<double> Forward(const TargetTransform& transform, double value) {
  CURVEGP_ASSIGN_OR_RETURN(const double forward, transform.Forward(value));
  if (std::abs(value) >= kLargestValue) return InvalidArgument("it is beyond {}", kLargestValue);
  return forward;
}

absl::Status ReadNumbers(const Target& target, const TrainingSet& table, Column& column) {
  column.values.resize(std::ssize(column.rows));
  column.transformed.resize(column.values.size());
  for (Index i = 0; i < column.values.size(); ++i) {
    const Index row = column.rows[i];
    column.values[i] = target.values[table.sources[row]].value_or(NAN);
    const absl::StatusOr<double> forward = Forward(column.transform, column.values[i]);
    if (!forward.ok()) return WithinTarget(table.ids[row], target, forward.status());
    column.transformed[i] = *forward;
  }
  if (SpreadOfRows(column.transformed.transpose()).stddev[0] > 0) return absl::OkStatus();
  return InvalidArgument("target \"{}\" is constant at {}, so there is nothing to learn",
                         target.name, column.values[0]);
}

absl::Status CheckClasses(const Column& column) {
  const size_t classes = column.classes.size();
  // Up to this many classes are accepted however few rows there are.
  constexpr size_t kFewClasses = 5;
  if (classes > kMaxClasses || (classes > kFewClasses && 2 * classes > column.rows.size())) {
    return InvalidArgument(
        "target \"{}\" has {} different labels in {} rows. A classifier takes up to {} classes, "
        "with two rows or more for most of them.",
        column.name, classes, column.rows.size(), kMaxClasses);
  }
  if (std::set(column.classes.begin(), column.classes.end()).size() < classes) {
    return InvalidArgument("target \"{}\" lists a class twice", column.name);
  }
  return absl::OkStatus();
}

// Keeps the classes that occur, and numbers them anew.
absl::Status ReadClasses(const Target& target, const TrainingSet& table, Column& column) {
  if (column.transform.kind != TargetTransform::Kind::kNone) {
    return InvalidArgument("target \"{}\" is a class, which takes no transform", target.name);
  }
  std::map<double, double> places;
  column.values.resize(std::ssize(column.rows));
  for (Index i = 0; const Index row : column.rows) {
    const double index = column.values[i++] = target.values[table.sources[row]].value_or(NAN);
    CURVEGP_RETURN_IF_ERROR(WithinTarget(table.ids[row], target, CheckClass(target, index)));
    places[index] = 0;
  }
  for (auto& [index, place] : places) {
    place = static_cast<double>(column.classes.size());
    column.classes.push_back(target.classes[static_cast<size_t>(index)]);
  }
  for (double& value : column.values) value = places[value];
  return CheckClasses(column);
}

// A curve of the entries of `measured` that are not NaN.
Curve CurveOf(const Axis& axis, const VectorView& measured) {
  const Grid& used = axis.definition().used;
  if (measured.allFinite()) return {axis.name(), used, ToStdVector(measured)};
  std::vector<double> positions;
  std::vector<double> values;
  for (Index i = 0; i < measured.size(); ++i) {
    if (std::isnan(measured[i])) continue;
    positions.push_back(used[i]);
    values.push_back(measured[i]);
  }
  return {axis.name(), Grid(std::move(positions)), std::move(values)};
}

absl::StatusOr<Vector> Transformed(const Curve& curve, const Axis& axis,
                                   const TargetTransform& transform) {
  CURVEGP_ASSIGN_OR_RETURN(Vector values, Measured(curve, axis));
  for (Index i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    const absl::StatusOr<double> forward = Forward(transform, values[i]);
    if (!forward.ok())
      return Within(fmt::format("at {}", axis.definition().used[i]), forward.status());
    values[i] = *forward;
  }
  return values;
}

// Response curves are treated as samples of their own, so that their common grid is chosen and
// their missing points are imputed just as for input curves.
absl::Status ReadResponses(const Target& target, const TrainingSet& table, Column& column,
                           std::vector<std::string>& notes) {
  std::vector<Sample> responses;
  for (const Index row : column.rows) {
    responses.push_back({table.ids[row], {target.curves[table.sources[row]]}});
    responses.back().curves.front().name = target.name;
  }
  std::vector<const Sample*> samples;
  for (const Sample& response : responses) samples.push_back(&response);
  CURVEGP_ASSIGN_OR_RETURN(const Layout layout,
                           ChooseLayout(samples, {target.name}, {}, {}, notes));
  const Axis& axis = layout.axes().front();

  Matrix measured(axis.size(), std::ssize(responses));
  RowList rows;
  samples.clear();
  for (size_t i = 0; i < responses.size(); ++i) {
    Curve& curve = responses[i].curves.front();
    const absl::StatusOr<Vector> values = Transformed(curve, axis, column.transform);
    if (!values.ok()) return WithinTarget(responses[i].id, target, values.status());
    curve = CurveOf(axis, *values);
    if (curve.values.empty()) continue;
    measured.col(std::ssize(rows)) = *values;
    rows.push_back(column.rows[i]);
    samples.push_back(&responses[i]);
  }
  if (rows.size() < kMinTrainingSamples) {
    return InvalidArgument("too few curves of target \"{}\" overlap", target.name);
  }
  measured.conservativeResize(Eigen::NoChange, std::ssize(rows));
  Matrix completed = measured;
  if (!measured.allFinite()) {
    CURVEGP_ASSIGN_OR_RETURN(CurveTable inferred, ReadCurves(layout, samples, {}));
    completed = std::move(inferred.inputs);
  }
  if (SpreadOfRows(completed).stddev.isZero(0)) {
    return InvalidArgument("the curves of target \"{}\" are all the same", target.name);
  }
  column.rows = std::move(rows);
  column.values = completed.transpose() * axis.weights();
  column.responses.emplace(TrainingSet::Responses{axis, std::move(measured), std::move(completed)});
  return absl::OkStatus();
}

absl::StatusOr<Bounds> ChooseBounds(const Column& column, const std::optional<Bounds>& given) {
  // A logit has bounds of its own, which may lie below zero.
  if (column.transform.kind == TargetTransform::Kind::kLogit) return Bounds{};
  const MatrixView values =
      column.responses ? MatrixView(column.responses->measured) : MatrixView(column.transformed);
  const double least =
      column.transform.Inverse(values.array().isNaN().select(HUGE_VAL, values).minCoeff());
  const double most =
      column.transform.Inverse(values.array().isNaN().select(-HUGE_VAL, values).maxCoeff());
  if (!given) return least < 0 ? Bounds{} : Bounds{.low = 0};
  // The way back from a logarithm rounds.
  const double slack = 1e-12 * std::max(std::abs(least), std::abs(most));
  if (given->low <= least + slack && most - slack <= given->high && given->low < given->high)
    return *given;
  return InvalidArgument(
      "target \"{}\" runs from {:g} to {:g}, which is outside its bounds of {:g} to {:g}",
      column.name, least, most, given->low, given->high);
}

}  // namespace

absl::StatusOr<Column> ReadTarget(const Target& target, const TrainingSet& table,
                                  const TabulateOptions& options, std::vector<std::string>& notes) {
  const TargetTransform& transform = options.transform;
  CURVEGP_RETURN_IF_ERROR(
      TargetTransform::Named(transform.name(), transform.low, transform.high).status());
  Column column{
      .name = target.name, .rows = AllRows(std::ssize(table.ids)), .transform = transform};
  std::erase_if(column.rows, [&](Index row) { return !target.Known(table.sources[row]); });
  const TargetKind kind = target.kind();
  CURVEGP_RETURN_IF_ERROR(kind == TargetKind::kNumber ? ReadNumbers(target, table, column)
                          : kind == TargetKind::kClass
                              ? ReadClasses(target, table, column)
                              : ReadResponses(target, table, column, notes));
  if (kind != TargetKind::kClass) {
    CURVEGP_ASSIGN_OR_RETURN(column.bounds, ChooseBounds(column, options.bounds));
  }
  return column;
}

absl::Status CheckClass(const Target& target, double index) {
  if (index >= 0 && index < static_cast<double>(target.classes.size()) &&
      index == std::floor(index)) {
    return absl::OkStatus();
  }
  return InvalidArgument("{} is not the index of one of its {} classes", index,
                         target.classes.size());
}

absl::StatusOr<Vector> Measured(const Curve& curve, const Axis& axis) {
  Vector values(axis.size());
  CURVEGP_ASSIGN_OR_RETURN(const bool complete, ResampleIfComplete(curve, axis, values));
  if (complete) return values;
  CURVEGP_ASSIGN_OR_RETURN(const Readings readings, ReadingsOf(curve, axis));
  values.setConstant(NAN);
  for (const Reading& reading : readings) values[reading.row] = reading.value;
  return values;
}

Groups WithoutWholeClasses(const Groups& found, const TrainingSet& table) {
  std::vector<Index> labels = GroupLabels(found);
  for (const Column& column : table.targets) {
    if (column.classes.empty()) continue;
    std::vector<size_t> sizes(column.classes.size());
    std::map<std::pair<Index, size_t>, size_t> shared;
    for (Index i = 0; i < column.values.size(); ++i) {
      const auto label = static_cast<size_t>(column.values[i]);
      ++sizes[label];
      ++shared[{labels[column.rows[i]], label}];
    }
    for (Index i = 0; i < column.values.size(); ++i) {
      const auto label = static_cast<size_t>(column.values[i]);
      Index& group = labels[column.rows[i]];
      if (2 * shared[{group, label}] > sizes[label]) group = -1 - column.rows[i];
    }
  }
  return GroupByLabel(labels);
}

}  // namespace curvegp
