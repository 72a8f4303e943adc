#include "curvegp/core/curves/layout.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "curvegp/core/status.h"
#include "fmt/ranges.h"

namespace curvegp {
namespace {

absl::StatusOr<double> FindCovariate(const Sample& sample, const std::string& name) {
  auto found = sample.covariates.find(name);
  if (found == sample.covariates.end()) {
    found = std::ranges::find_if(sample.covariates, [&](const auto& covariate) {
      return absl::EqualsIgnoreCase(covariate.first, name);
    });
  }
  if (found == sample.covariates.end()) return InvalidArgument("covariate \"{}\" is missing", name);
  if (!std::isfinite(found->second)) {
    return InvalidArgument("covariate \"{}\" is {}", name,
                           std::isnan(found->second) ? "NaN" : "infinite");
  }
  return found->second;
}

absl::Status OffTheAxis(const Curve& curve, const Axis& axis) {
  const auto [low, high] = std::ranges::minmax(curve.grid.positions());
  const std::span<const double> used = axis.definition().used.positions();
  return InvalidArgument(
      "{}: its grid, {:g} to {:g}, does not cover any of the model's, {:g} to {:g}",
      CurveLabel(axis.name()), low, high, used.front(), used.back());
}

}  // namespace

Layout::Layout(std::vector<Axis> axes, std::vector<std::string> covariates)
    : axes_(std::move(axes)), covariates_(std::move(covariates)) {
  for (const Axis& axis : axes_) {
    curve_rows_.push_back({points_, axis.size()});
    points_ += axis.size();
  }
}

bool Layout::impedance() const {
  return std::ranges::any_of(axes_, [](const Axis& axis) { return IsImpedance(axis.name()); });
}

size_t Layout::CurveOf(Index row) const {
  return std::ranges::upper_bound(curve_rows_, row, {}, &Span::first) - curve_rows_.begin() - 1;
}

std::pair<const Axis&, Index> Layout::PointAt(Index row) const {
  const size_t curve = CurveOf(row);
  return {axes_[curve], row - curve_rows_[curve].first};
}

absl::StatusOr<bool> Layout::Read(const Sample& sample, Eigen::Ref<Vector> column) const {
  bool complete = true;
  for (size_t c = 0; c < axes_.size() && complete; ++c) {
    CURVEGP_ASSIGN_OR_RETURN(const Curve* curve, Find(sample, axes_[c]));
    const absl::StatusOr<bool> resampled =
        ResampleIfComplete(*curve, axes_[c], Rows(column, curve_rows_[c]));
    if (!resampled.ok()) return Within(CurveLabel(axes_[c].name()), resampled.status());
    complete = *resampled;
  }
  for (Index i = 0; i < std::ssize(covariates_); ++i) {
    CURVEGP_ASSIGN_OR_RETURN(column[points_ + i], FindCovariate(sample, covariates_[i]));
  }
  return complete;
}

absl::Status Layout::CheckCovariates(const Sample& sample) const {
  // With no more than the layout has, an unknown one leaves another missing, which Read reports.
  if (sample.covariates.size() <= covariates_.size()) return absl::OkStatus();
  for (const auto& given : sample.covariates) {
    const auto same = [&](const std::string& name) {
      return absl::EqualsIgnoreCase(name, given.first);
    };
    if (std::ranges::any_of(covariates_, same)) continue;
    return InvalidArgument(
        "the model has no covariate \"{:.60}\". Leave it out, or train the model with it.",
        given.first);
  }
  return absl::OkStatus();
}

absl::StatusOr<Readings> Layout::ReadingsOf(const Sample& sample) const {
  Readings all;
  absl::Status if_none = InvalidArgument("the sample has no measured point");
  for (size_t c = 0; c < axes_.size(); ++c) {
    CURVEGP_ASSIGN_OR_RETURN(const Curve* curve, Find(sample, axes_[c]));
    const absl::StatusOr<Readings> readings = curvegp::ReadingsOf(*curve, axes_[c]);
    if (!readings.ok()) return Within(CurveLabel(axes_[c].name()), readings.status());
    if (readings->empty() && !curve->grid.empty()) if_none = OffTheAxis(*curve, axes_[c]);
    for (Reading reading : *readings) {
      reading.row += curve_rows_[c].first;
      all.push_back(reading);
    }
  }
  if (all.empty()) return if_none;
  return all;
}

absl::StatusOr<const Curve*> Layout::Find(const Sample& sample, const Axis& axis) const {
  static const Curve kAbsent;
  absl::StatusOr<const Curve*> curve = FindCurve(sample, axis.name(), axes_.size() == 1);
  if (curve.ok()) return curve;
  // Beside a curve with an unknown name, the missing one was more likely misspelt than left out.
  const auto is_another = [&](const Curve& given) {
    return std::ranges::any_of(axes_, [&](const Axis& other) {
      return &other != &axis && absl::EqualsIgnoreCase(other.name(), given.name);
    });
  };
  return std::ranges::all_of(sample.curves, is_another) ? &kAbsent : curve;
}

absl::StatusOr<const Curve*> FindCurve(const Sample& sample, const std::string& name, bool alone) {
  const std::vector<Curve>& curves = sample.curves;
  if (alone && curves.size() == 1 && (name.empty() || curves.front().name.empty())) {
    return &curves.front();
  }
  const auto named = [&](const Curve& curve) { return absl::EqualsIgnoreCase(curve.name, name); };
  const auto count = std::ranges::count_if(curves, named);
  if (count == 1) return &*std::ranges::find_if(curves, named);
  if (count > 1) return InvalidArgument("{} is given {} times", CurveLabel(name), count);
  if (curves.empty()) return InvalidArgument("the sample has no curve");

  std::vector<std::string> present;
  for (const Curve& curve : curves) present.push_back(fmt::format("\"{:.60}\"", curve.name));
  return InvalidArgument("{} is missing; the sample has {:.200}",
                         name.empty() ? "a single curve" : CurveLabel(name),
                         fmt::format("{}", fmt::join(present, ", ")));
}

bool IsRealPart(const std::string& curve_name) { return absl::EqualsIgnoreCase(curve_name, "re"); }

bool IsImpedance(const std::string& curve_name) {
  return IsRealPart(curve_name) || absl::EqualsIgnoreCase(curve_name, "im");
}

Units ImpliedUnits(const std::string& curve_name, Units stated) {
  if (!IsImpedance(curve_name)) return stated;
  return {stated.axis.empty() ? "Hz" : stated.axis, stated.values.empty() ? "ohm" : stated.values};
}

}  // namespace curvegp
