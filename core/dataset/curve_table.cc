#include "curvegp/core/dataset/curve_table.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "curvegp/core/curves/gappy_fit.h"
#include "curvegp/core/dataset/dataset.h"
#include "curvegp/core/dataset/folds.h"
#include "curvegp/core/status.h"

namespace curvegp {
namespace {

// With this share of the samples complete, the rest would add little to the distribution.
constexpr double kNearlyAll = 0.9;
// Partial samples are fitted many times over, so fewer of them are used when they are long.
constexpr Index kMostGappy = 2000;
constexpr Index kFewestGappy = 200;
constexpr Index kMostGappyPoints = 400'000;
constexpr Index kBlocks = 12;
// The limit on curves per sample when points are missing. The cost of their joint covariance is
// cubic in their number.
constexpr size_t kMostGappyCurves = 32;

std::vector<std::string> CurveNames(std::span<const Sample* const> samples) {
  const auto curves = [](const Sample* sample) { return sample->curves.size(); };
  std::vector<std::string> names;
  for (const Curve& curve : std::ranges::max(samples, {}, curves)->curves) {
    names.push_back(curve.name);
  }
  return names;
}

// The label by which each of `rows` is held out. Repeats usually follow each other, so without two
// different `labels` whole runs of rows are held out together.
std::vector<Index> LabelsOf(const RowList& rows, std::span<const Index> labels) {
  std::vector<Index> chosen;
  if (!labels.empty()) {
    for (const Index row : rows) chosen.push_back(labels[row]);
    if (std::ranges::min(chosen) != std::ranges::max(chosen)) return chosen;
  }
  chosen = AllRows(std::ssize(rows));
  for (Index& label : chosen) label = label * kBlocks / std::ssize(rows);
  return chosen;
}

absl::Status WithinSample(const Sample& sample, const absl::Status& status) {
  return Within(fmt::format("sample \"{}\"", sample.id), status);
}

// The readings of a sample that passes IsValid. Empty if all its points lie off the axes.
Readings ReadingsOrEmpty(const Layout& layout, const Sample& sample) {
  return layout.ReadingsOf(sample).value_or(Readings());
}

// Whether the sample has some values, and none of its curves is malformed.
bool IsValid(const Layout& layout, const Sample& sample) {
  bool measured = false;
  for (const Axis& axis : layout.axes()) {
    const absl::StatusOr<const Curve*> curve =
        FindCurve(sample, axis.name(), layout.axes().size() == 1);
    if (!curve.ok()) continue;
    if (!ReadingsOf(**curve, axis).ok()) return false;
    measured |= !(*curve)->values.empty();
  }
  return measured;
}

absl::Status CheckMagnitude(double magnitude) {
  if (magnitude < kLargestValue) return absl::OkStatus();
  return InvalidArgument("it holds a value beyond {}", kLargestValue);
}

// Reads `sample` into `column`, and returns whether it is complete. If all its points lie off the
// axes, `off_axes` keeps that error, unless it already holds one.
absl::StatusOr<bool> ReadColumn(const Layout& layout, const Sample& sample,
                                Eigen::Ref<Vector> column, absl::Status& off_axes) {
  column.setZero();
  CURVEGP_ASSIGN_OR_RETURN(const bool complete, layout.Read(sample, column));
  CURVEGP_RETURN_IF_ERROR(CheckMagnitude(column.cwiseAbs().maxCoeff()));
  if (complete) return true;
  const absl::StatusOr<Readings> readings = layout.ReadingsOf(sample);
  if (!readings.ok()) {
    if (!IsValid(layout, sample)) return readings.status();
    off_axes.Update(WithinSample(sample, readings.status()));
    return false;
  }
  for (const Reading& reading : *readings)
    CURVEGP_RETURN_IF_ERROR(CheckMagnitude(std::abs(reading.value)));
  return false;
}

absl::StatusOr<CurveDistribution> Fit(const Layout& layout, std::span<const Sample* const> samples,
                                      std::span<const Index> labels, Index most,
                                      const CurveTable& table, const Cancelled& cancelled) {
  RowList rows = AllRows(std::ssize(samples));
  RowList complete = rows;
  std::erase_if(complete, [&](Index i) { return table.fit.partial[i] != nullptr; });
  if (std::ssize(complete) >= kFittedCurves ||
      static_cast<double>(complete.size()) >= kNearlyAll * static_cast<double>(rows.size())) {
    rows = Subsample(complete, most);
    return FitDistribution(layout, table.inputs(Eigen::seqN(0, layout.points()), rows),
                           LabelsOf(rows, labels));
  }
  if (layout.axes().size() > kMostGappyCurves) {
    return InvalidArgument("samples with missing points may have up to {} curves, not {}",
                           kMostGappyCurves, layout.axes().size());
  }
  // Complete samples are the most informative, so they get first claim on up to half of the room.
  const Index room = std::clamp(kMostGappyPoints / layout.points(), kFewestGappy, kMostGappy);
  std::erase_if(rows, [&](Index i) { return table.fit.partial[i] == nullptr; });
  complete = Subsample(complete, room / 2);
  rows = Subsample(rows, room - std::ssize(complete));
  rows.insert(rows.end(), complete.begin(), complete.end());
  std::ranges::sort(rows);
  std::erase_if(rows, [&](Index row) { return ReadingsOrEmpty(layout, *samples[row]).empty(); });
  if (rows.size() < 2) return InvalidArgument("fewer than two samples have a point in the range");
  std::vector<Readings> readings;
  for (const Index row : rows) readings.push_back(ReadingsOrEmpty(layout, *samples[row]));
  return FitGappyDistribution(layout, readings, LabelsOf(rows, labels), cancelled);
}

}  // namespace

absl::StatusOr<Layout> ChooseLayout(std::span<const Sample* const> samples,
                                    std::vector<std::string> curves,
                                    const std::vector<std::string>& covariates,
                                    const RangeFilter& ranges, std::vector<std::string>& notes) {
  const bool named = !curves.empty();
  if (!named) curves = CurveNames(samples);
  if (curves.empty()) return InvalidArgument("the samples have no curves");
  std::vector<Axis> axes;
  Index points = 0;
  for (const std::string& name : curves) {
    const auto same = [&](const Axis& axis) { return absl::EqualsIgnoreCase(axis.name(), name); };
    if (std::ranges::any_of(axes, same)) {
      return InvalidArgument("{} is named twice", CurveLabel(name));
    }
    CURVEGP_ASSIGN_OR_RETURN(CommonAxis common,
                             ChooseAxis(samples, name, curves.size() == 1 && !named, ranges));
    points += common.axis.size();
    if (points > kMaxModelPoints) {
      return InvalidArgument(
          "the curves have at least {} points, over the limit of {}. Keep a narrower range.",
          points, kMaxModelPoints);
    }
    axes.push_back(std::move(common.axis));
    if (!common.note.empty()) notes.push_back(std::move(common.note));
  }
  return Layout(std::move(axes), covariates);
}

Completion CurveFit::CompletionOf(const Layout& layout, Index column) const {
  return {distribution, layout, ReadingsOrEmpty(layout, *partial[column])};
}

absl::StatusOr<CurveTable> ReadCurves(const Layout& layout, std::span<const Sample* const> samples,
                                      std::span<const Index> labels, Index most,
                                      const Cancelled& cancelled) {
  const Index count = std::ssize(samples);
  CurveTable table;
  table.inputs.resize(layout.size(), count);
  table.fit.smoothing_residuals.setZero(count);
  absl::Status off_axes;
  for (Index i = 0; i < count; ++i) {
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
    const absl::StatusOr<bool> complete =
        ReadColumn(layout, *samples[i], table.inputs.col(i), off_axes);
    if (!complete.ok()) return WithinSample(*samples[i], complete.status());
    table.fit.partial.push_back(*complete ? nullptr : samples[i]);
  }
  CURVEGP_ASSIGN_OR_RETURN(table.fit.distribution,
                           Fit(layout, samples, labels, most, table, cancelled));
  if (table.fit.distribution.smooths) {
    table.fit.partial.assign(samples.begin(), samples.end());
  } else if (!off_axes.ok()) {
    // Sparse samples can miss the axes by chance, and are then imputed whole. In denser data, a
    // sample off the axes is a mistake.
    return off_axes;
  }
  for (Index i = 0; i < count; ++i) {
    if (!table.fit.partial[i]) continue;
    CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
    const Completion completion = table.fit.CompletionOf(layout, i);
    table.inputs.col(i).head(layout.points()) = completion.Mean();
    table.fit.smoothing_residuals[i] = completion.SmoothingResidual();
  }
  if (!table.inputs.allFinite()) {
    return InvalidArgument("the curves' missing points cannot be inferred. Check their units.");
  }
  return table;
}

}  // namespace curvegp
