#include "curvegp/core/curves/layout.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "curvegp/core/curves/resample.h"
#include "curvegp/core/status.h"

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

absl::Status Layout::Read(const Sample& sample, Eigen::Ref<Vector> column) const {
  for (size_t c = 0; c < axes_.size(); ++c) {
    const Axis& axis = axes_[c];
    CURVEGP_ASSIGN_OR_RETURN(const Curve* curve, FindCurve(sample, axis.name(), axes_.size() == 1));
    const absl::Status status = Resample(*curve, axis, Rows(column, curve_rows_[c]));
    if (!status.ok()) return Within(CurveLabel(axis.name()), status);
  }
  for (Index i = 0; i < std::ssize(covariates_); ++i) {
    CURVEGP_ASSIGN_OR_RETURN(column[points_ + i], FindCovariate(sample, covariates_[i]));
  }
  return absl::OkStatus();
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

}  // namespace curvegp
